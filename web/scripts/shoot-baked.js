// node scripts/shoot-baked.js FILE.glb...: plain three.js draws each baked model in mid-animation from three sides, as
// FILE-N.png and, without its shell, FILE-N-bare.png. Prints the pixels for one world unit in each, as JSON.

import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { chromium } from '@playwright/test';
import { build } from 'esbuild';
import { chromiumPath } from './chromium.js';

const SIDE_PX = 640;
const DIRECTIONS = [
  [0.5, 0.42, 0.76],
  [-0.9, 0.2, 0.3],
  [0.3, 0.7, -0.6],
];

/** Runs in the page. */
async function shoot([base64, sidePx, directions]) {
  const { THREE, GLTFLoader } = globalThis.libraries;
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const { scene, animations } = await new GLTFLoader().parseAsync(bytes.buffer, '');
  const clip = animations.find(({ name }) => /run|wave/i.test(name)) ?? animations[0];
  const mixer = new THREE.AnimationMixer(scene);
  mixer.clipAction(clip).play();
  mixer.setTime(0.4 * clip.duration);
  scene.add(new THREE.HemisphereLight('white', 'grey', 3));
  scene.updateMatrixWorld(true);
  const { center, radius } = new THREE.Box3().setFromObject(scene, true).getBoundingSphere(new THREE.Sphere());
  const camera = new THREE.OrthographicCamera(-radius, radius, radius, -radius, radius / 2, 4 * radius);
  const renderer = new THREE.WebGLRenderer({ alpha: true, antialias: true });
  renderer.setSize(sidePx, sidePx);
  const draw = (hasShell) => {
    scene.traverse((object) => {
      object.frustumCulled = false;
      object.visible = hasShell || object.material?.name !== 'inkhull outline';
    });
    renderer.render(scene, camera);
    return renderer.domElement.toDataURL().split(',')[1];
  };
  const pictures = directions.map((direction) => {
    camera.position.copy(new THREE.Vector3(...direction).setLength(2 * radius).add(center));
    camera.lookAt(center);
    return [draw(true), draw(false)];
  });
  return { pictures, pxPerUnit: sidePx / (2 * radius) };
}

const contents = `import * as THREE from 'three';
  import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
  globalThis.libraries = { THREE, GLTFLoader };`;
const resolveDir = fileURLToPath(new URL('.', import.meta.url));
const { outputFiles } = await build({ stdin: { contents, resolveDir }, bundle: true, write: false, logLevel: 'error' });
const args = ['--use-angle=swiftshader', '--disable-background-networking', '--disable-component-update'];
const browser = await chromium.launch({ executablePath: chromiumPath, args });
const page = await browser.newPage();
await page.addScriptTag({ content: outputFiles[0].text });
const scales = {};
for (const path of process.argv.slice(2)) {
  const { pictures, pxPerUnit } = await page.evaluate(shoot, [readFileSync(path, 'base64'), SIDE_PX, DIRECTIONS]);
  for (const [index, [baked, bare]] of pictures.entries()) {
    writeFileSync(`${path}-${index}.png`, baked, 'base64');
    writeFileSync(`${path}-${index}-bare.png`, bare, 'base64');
  }
  scales[path] = pxPerUnit;
}
await browser.close();
console.log(JSON.stringify(scales));
