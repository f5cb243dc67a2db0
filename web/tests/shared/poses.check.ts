// Real models that move: every corner of every triangle is where three.js puts it.

import { execFileSync } from 'node:child_process';
import { basename, dirname, join } from 'node:path';
import type { InstancedMesh, Mesh, Object3D } from 'three';
import { expect, test } from '../harness/index.js';
import { cli } from '../viewer/support.js';
import { folder, MODELS, serveModels, urlOf } from './models.js';

/** Of the model's diagonal. three.js takes a quaternion that is not quite a unit as it is, which alone gives 1.3e-4. */
const TOLERANCE = 2e-4;
const CLIPS_EACH = 3;

const moving = MODELS.filter(({ notes }) => /\[.*\b(anims|skin|morph)\b/.test(notes));

interface Pose {
  /** A clip's index and a time; or none, at rest. */
  moment: number[];
  /** Base64 of their coordinates. */
  corners: string;
}

/** Runs in the page. */
async function posedByThree([url, clipCount]: [string, number]): Promise<Pose[]> {
  const THREE = await import('three');
  const { GLTFLoader } = await import('three/addons/loaders/GLTFLoader.js');
  const { DRACOLoader } = await import('three/addons/loaders/DRACOLoader.js');
  const draco = new DRACOLoader().setDecoderPath('/node_modules/three/examples/jsm/libs/draco/gltf/');
  const loader = new GLTFLoader().setDRACOLoader(draco);
  const { scene, animations, parser } = await loader.loadAsync(url);
  if (parser.json.extensions?.VRM) scene.rotateY(Math.PI);
  const nodes: Object3D[] = await parser.getDependencies('node');
  const nodeOf = (mesh: Object3D): number => nodes.indexOf(nodes.includes(mesh) ? mesh : (mesh.parent as Object3D));
  const copies = (scene.getObjectsByProperty('isMesh', true) as (Mesh | InstancedMesh)[])
    .flatMap((mesh) => Array.from({ length: mesh.count }, (_, instance) => ({ mesh, instance })))
    .sort((a, b) => nodeOf(a.mesh) - nodeOf(b.mesh) || a.instance - b.instance);

  const capture = (...moment: number[]): Pose => {
    scene.updateMatrixWorld(true);
    const corners = copies.flatMap(({ mesh, instance }) => {
      const place = new THREE.Matrix4();
      if (mesh instanceof THREE.InstancedMesh) mesh.getMatrixAt(instance, place);
      place.premultiply(mesh.matrixWorld);
      const vertices = mesh.geometry.index?.array ?? Array(mesh.geometry.getAttribute('position').count).keys();
      return [...vertices].flatMap((at) => [...mesh.getVertexPosition(at, new THREE.Vector3()).applyMatrix4(place)]);
    });
    const bytes = new Uint8Array(Float64Array.from(corners).buffer) as Uint8Array & { toBase64(): string };
    return { moment, corners: bytes.toBase64() };
  };
  const [poses, mixer] = [[capture()], new THREE.AnimationMixer(scene)];
  for (const [index, clip] of animations.entries()) {
    if (index % Math.ceil(animations.length / clipCount)) continue;
    mixer.stopAllAction().clipAction(clip).play();
    for (const timeS of [0.13, 0.5, 0.87].map((share) => share * clip.duration)) {
      mixer.setTime(timeS);
      poses.push(capture(index, timeS));
    }
  }
  return poses;
}

const floats = (bytes: Buffer): Float64Array => new Float64Array(Uint8Array.from(bytes).buffer);

/** The greatest difference in a coordinate, over the diagonal. Draco's decoders start a triangle at any corner. */
function worstMiss(ours: Float64Array, theirs: Float64Array): number {
  const [low, high] = [Array(3).fill(Infinity), Array(3).fill(-Infinity)];
  theirs.forEach((value, at) => {
    [low[at % 3], high[at % 3]] = [Math.min(low[at % 3], value), Math.max(high[at % 3], value)];
  });
  let worst = 0;
  for (let start = 0; start < theirs.length; start += 9) {
    const miss = (turn: number): number =>
      theirs
        .subarray(start, start + 9)
        .reduce((most, value, at) => Math.max(most, Math.abs(value - (ours[start + ((at + turn) % 9)] ?? NaN))), 0);
    worst = Math.max(worst, Math.min(miss(0), miss(3), miss(6)));
  }
  return worst / Math.hypot(...high.map((value, axis) => value - low[axis]));
}

for (const { name } of moving) {
  test(name, async ({ page }) => {
    await serveModels(page);
    await page.goto('/blank');
    const three = '/node_modules/three';
    const imports = { three: `${three}/build/three.module.js`, 'three/addons/': `${three}/examples/jsm/` };
    await page.addScriptTag({ type: 'importmap', content: JSON.stringify({ imports }) });
    const poses = await page.evaluate(posedByThree, [urlOf(name), CLIPS_EACH] as [string, number]);
    const misses = poses.map(({ moment, corners }) => {
      const args = [join(folder, name), ...moment.map(String)];
      const ours = floats(execFileSync(join(dirname(cli), 'examples/posed_triangles'), args, { maxBuffer: 2 ** 30 }));
      const theirs = floats(Buffer.from(corners, 'base64'));
      expect(ours.length).toBe(theirs.length);
      return worstMiss(ours, theirs);
    });
    console.log(`${basename(name)}: ${poses.length} poses, at most ${Math.max(...misses).toExponential(1)} apart`);
    expect(Math.max(...misses)).toBeLessThan(TOLERANCE);
  });
}
