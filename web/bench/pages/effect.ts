// The least three.js page that shows an OBJ file with OutlineEffect, at the size that the element shows it.

import * as THREE from 'three';
import { OutlineEffect } from 'three/addons/effects/OutlineEffect.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { finish } from './gl.js';
import { meshesOf, smoothed } from './shapes.js';
import { HEIGHT_PX, LINE_PX, query, turn, type Visit, WIDTH_PX } from './visit.js';

async function visit(): Promise<Visit> {
  const loading = new OBJLoader().loadAsync(query.get('src') ?? '');
  const renderer = new THREE.WebGLRenderer({ antialias: true, alpha: true });
  renderer.setSize(WIDTH_PX, HEIGHT_PX);
  document.body.appendChild(renderer.domElement).style.position = 'fixed';
  const effect = new OutlineEffect(renderer, { defaultThickness: (2 * LINE_PX) / Math.sqrt(WIDTH_PX * HEIGHT_PX) });
  effect.autoClear = true;
  const model = await loading;
  for (const mesh of meshesOf(model)) mesh.material = new THREE.MeshToonMaterial();
  const scene = new THREE.Scene().add(model, new THREE.DirectionalLight(), new THREE.AmbientLight());
  const { radius } = new THREE.Box3().setFromObject(model).getBoundingSphere(new THREE.Sphere());
  const aim = (query.get('aim') ?? '').split(',').map(Number);
  const center = new THREE.Vector3().fromArray(aim, 3);
  const toEye = new THREE.Vector3().fromArray(aim).sub(center);
  const camera = new THREE.PerspectiveCamera(30, WIDTH_PX / HEIGHT_PX, radius / 2, radius * 8);
  const draw = (azimuthDeg: number): number => {
    const startMs = performance.now();
    camera.position.copy(toEye).applyAxisAngle(camera.up, THREE.MathUtils.degToRad(azimuthDeg)).add(center);
    camera.lookAt(center);
    effect.render(scene, camera);
    finish(renderer.getContext() as WebGL2RenderingContext);
    return performance.now() - startMs;
  };
  draw(0);
  const firstFrameMs = performance.now();
  // The page gets the best of both: no merging before its first frame, and merged vertices for the rest.
  for (const mesh of meshesOf(model)) mesh.geometry = smoothed(mesh.geometry);
  const framesMs = await turn(
    (azimuthDeg) => new Promise((done) => requestAnimationFrame(() => done(draw(azimuthDeg)))),
  );
  return { firstFrameMs, framesMs };
}

window.visit = visit();
