// inkhull beside the other outlines for three.js, each with a renderer of its own.

import { Outlines as DreiOutlines } from '@pmndrs/vanilla/core/Outlines.js';
import { Outlines } from 'inkhull/three';
import * as THREE from 'three';
import { OutlineEffect } from 'three/addons/effects/OutlineEffect.js';
import { EffectComposer } from 'three/addons/postprocessing/EffectComposer.js';
import { OutlinePass } from 'three/addons/postprocessing/OutlinePass.js';
import { OutputPass } from 'three/addons/postprocessing/OutputPass.js';
import { RenderPass } from 'three/addons/postprocessing/RenderPass.js';
import { type App, makeApp } from './app.js';

const WIDTH_PX = 4;
// OutlinePass adds its line to the picture, so the line is bright and the ground is dark.
const INK = new THREE.Color('#ff9f1c');
const GROUND = new THREE.Color('#23262e');
const FRAMES_IN_MEDIAN = 31;

const SCENES: Record<string, () => THREE.BufferGeometry[]> = {
  'Hard edges': () => [
    new THREE.BoxGeometry().translate(-1.5, 0, 0),
    new THREE.ConeGeometry(0.5, 1.8, 24),
    new THREE.PlaneGeometry(1, 1.4).translate(1.5, 0, 0),
  ],
  'A million triangles': () => [new THREE.TorusKnotGeometry(0.8, 0.28, 2000, 250)],
};

/** Outlines the meshes, and returns what draws a frame. */
type Contender = (app: App, meshes: THREE.Mesh[]) => Promise<() => void> | (() => void);

const CONTENDERS: Record<string, Contender> = {
  async inkhull({ renderer, scene, camera }, meshes) {
    scene.add((await Outlines.create()).set(meshes, { width: WIDTH_PX, color: INK }));
    return () => renderer.render(scene, camera);
  },
  OutlineEffect({ renderer, scene, camera }) {
    const defaultThickness = (2 * WIDTH_PX) / Math.sqrt((innerWidth * innerHeight) / 4);
    const effect = new OutlineEffect(renderer, { defaultThickness, defaultColor: INK.toArray() });
    return () => effect.render(scene, camera);
  },
  "drei's Outlines"({ renderer, scene, camera }, meshes) {
    for (const mesh of meshes) {
      const outline = DreiOutlines({
        color: INK,
        thickness: WIDTH_PX * devicePixelRatio,
        screenspace: true,
        gl: renderer,
      });
      mesh.add(outline.group);
      outline.generate();
    }
    return () => renderer.render(scene, camera);
  },
  OutlinePass({ renderer, scene, camera }, meshes) {
    const composer = new EffectComposer(
      renderer,
      new THREE.WebGLRenderTarget(1, 1, { samples: 4, type: THREE.HalfFloatType }),
    );
    const outline = new OutlinePass(new THREE.Vector2(1, 1), scene, camera, meshes);
    Object.assign(outline, { edgeThickness: WIDTH_PX / 2, edgeStrength: 10, visibleEdgeColor: INK });
    for (const pass of [new RenderPass(scene, camera), outline, new OutputPass()]) composer.addPass(pass);
    const size = new THREE.Vector2();
    return () => {
      composer.setSize(...renderer.getSize(size).toArray());
      composer.render();
    };
  },
};

/** Reading a pixel waits for the GPU, so this is the time of the whole frame. */
function timeMs({ renderer }: App, draw: () => void): number {
  const gl = renderer.getContext();
  const wait = (): void => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  wait();
  const start = performance.now();
  draw();
  wait();
  return performance.now() - start;
}

const chosen = new URLSearchParams(location.search).get('scene') ?? '';
const [sceneName = '', makeGeometries] =
  Object.entries(SCENES).find(([name]) => name === chosen) ?? Object.entries(SCENES)[0] ?? [];
const select = document.querySelector('select');
select?.append(...Object.keys(SCENES).map((name) => new Option(name, name, false, name === sceneName)));
select?.addEventListener('change', () => location.assign(`?${new URLSearchParams({ scene: select.value })}`));

const geometries = makeGeometries?.() ?? [];
const material = new THREE.MeshLambertMaterial({ color: '#8fa3bf', side: THREE.DoubleSide });

async function makePanel(name: string, contender: Contender): Promise<(turn: number) => void> {
  const figure = document.createElement('figure');
  document.querySelector('main')?.append(figure);
  const app = makeApp(figure);
  const caption = figure.appendChild(document.createElement('figcaption'));
  caption.style.color = 'white';

  app.scene.background = GROUND;
  const makeMeshes = (): THREE.Mesh[] => geometries.map((geometry) => new THREE.Mesh(geometry, material));
  const bare = app.scene.clone().add(...makeMeshes());
  const meshes = makeMeshes();
  app.scene.add(...meshes);
  const draw = await contender(app, meshes);

  const addedMs: number[] = [];
  return (turn) => {
    app.camera.position.setFromSphericalCoords(6, 1.15, turn);
    app.camera.lookAt(0, 0, 0);
    const bareMs = timeMs(app, () => app.renderer.render(bare, app.camera));
    addedMs.unshift(timeMs(app, draw) - bareMs);
    addedMs.splice(FRAMES_IN_MEDIAN);
    caption.textContent = `${name}: adds ${addedMs.toSorted((a, b) => a - b)[addedMs.length >> 1]?.toFixed(1)} ms`;
  };
}

const panels = await Promise.all(Object.entries(CONTENDERS).map(([name, contender]) => makePanel(name, contender)));
requestAnimationFrame(function frame(nowMs) {
  for (const draw of panels) draw(0.6 * Math.sin(nowMs / 3000));
  requestAnimationFrame(frame);
});
