// Hover and select.

import { Outlines } from 'inkhull/three';
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { makeApp } from './app.js';

const { renderer, scene, camera } = makeApp(document.querySelector('main'));
camera.position.set(0, 5, 10);
new OrbitControls(camera, renderer.domElement);

const geometries = [
  new THREE.BoxGeometry(1.2, 1.2, 1.2),
  new THREE.ConeGeometry(0.7, 1.8, 32),
  new THREE.TorusGeometry(0.65, 0.25, 24, 64),
  new THREE.TorusKnotGeometry(0.55, 0.2, 160, 24),
  new THREE.CapsuleGeometry(0.45, 0.9, 12, 32),
  new THREE.PlaneGeometry(1.4, 1.4),
  new THREE.IcosahedronGeometry(1.1),
];
const shapes = geometries.map((geometry, at) => {
  const color = new THREE.Color().setHSL(at / geometries.length, 0.35, 0.62, THREE.SRGBColorSpace);
  const shape = new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ color, side: THREE.DoubleSide }));
  if (at < 6) shape.position.setFromCylindricalCoords(2.7, 0.5 + (at * Math.PI) / 3, 0);
  return shape;
});
scene.add(...shapes);

const outlines = await Outlines.create();
scene.add(outlines);

const selected = new Set<THREE.Object3D>();
let hovered: THREE.Object3D | undefined;

function restyle(): void {
  outlines.clear();
  outlines.set([...selected], { width: 5, color: '#ff6a00', lines: 'outer', hiddenColor: '#ff6a0066' });
  if (hovered && !selected.has(hovered)) outlines.set(hovered, { width: 3, color: '#1560ff' });
}

function shapeUnder({ offsetX, offsetY }: MouseEvent): THREE.Object3D | undefined {
  const { clientWidth, clientHeight } = renderer.domElement;
  const raycaster = new THREE.Raycaster();
  raycaster.setFromCamera(new THREE.Vector2((2 * offsetX) / clientWidth - 1, 1 - (2 * offsetY) / clientHeight), camera);
  return raycaster.intersectObject(scene)[0]?.object;
}

let pressed: PointerEvent | undefined;
renderer.domElement.addEventListener('pointerdown', (event) => {
  pressed = event;
});
renderer.domElement.addEventListener('pointermove', (event) => {
  hovered = shapeUnder(event);
  restyle();
});
renderer.domElement.addEventListener('click', (event) => {
  const isDrag = pressed && Math.hypot(event.x - pressed.x, event.y - pressed.y) > 4;
  const shape = shapeUnder(event);
  if (!isDrag && shape && !selected.delete(shape)) selected.add(shape);
  restyle();
});

renderer.setAnimationLoop(() => renderer.render(scene, camera));
