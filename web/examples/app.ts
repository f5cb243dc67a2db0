// An ordinary three.js app, with nothing about outlines in it.

import * as THREE from 'three';

export const PAPER = '#f6f1e7';

export interface App {
  renderer: THREE.WebGLRenderer;
  scene: THREE.Scene;
  camera: THREE.PerspectiveCamera;
}

/** A lit, empty scene, on a canvas that fills `parent`. */
export function makeApp(parent: Element | null): App {
  const renderer = new THREE.WebGLRenderer({ antialias: true });
  renderer.setPixelRatio(devicePixelRatio);
  const sun = new THREE.DirectionalLight('white', 2);
  sun.position.set(2, 4, 3);
  const scene = new THREE.Scene().add(sun, new THREE.AmbientLight('white', 1.2));
  scene.background = new THREE.Color(PAPER);
  const camera = new THREE.PerspectiveCamera(35, 1, 0.1, 100);

  const canvas = renderer.domElement;
  parent?.append(canvas);
  new ResizeObserver(() => {
    renderer.setSize(canvas.clientWidth, canvas.clientHeight, false);
    camera.aspect = canvas.clientWidth / canvas.clientHeight;
    camera.zoom = Math.min(camera.aspect, 1);
    camera.updateProjectionMatrix();
  }).observe(canvas);
  return { renderer, scene, camera };
}
