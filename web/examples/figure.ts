// An animated toon figure.

import { Outlines } from 'inkhull/three';
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { makeApp } from './app.js';

const toon = (color: string): THREE.Material => new THREE.MeshToonMaterial({ color });

/** A capsule that hangs from its origin, on a chain of bones. */
function limb(radius: number, length: number, color: string): { mesh: THREE.SkinnedMesh; bones: THREE.Bone[] } {
  const bones = Array.from({ length: 4 }, (_, at) => new THREE.Bone().translateY(at ? -length / 3 : 0));
  for (const [at, bone] of bones.entries()) bones[at - 1]?.add(bone);

  const geometry = new THREE.CapsuleGeometry(radius, length, 10, 28, 18).translate(0, -length / 2, 0);
  const position = geometry.getAttribute('position');
  const places = Array.from({ length: position.count }, (_, at) =>
    THREE.MathUtils.clamp((-3 * position.getY(at)) / length, 0, 2.999),
  );
  const joints = places.flatMap((place) => [Math.floor(place), Math.floor(place) + 1, 0, 0]);
  const weights = places.flatMap((place) => [1 - (place % 1), place % 1, 0, 0]);
  geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(joints, 4));
  geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(weights, 4));

  const mesh = new THREE.SkinnedMesh(geometry, toon(color)).add(...bones.slice(0, 1));
  mesh.bind(new THREE.Skeleton(bones));
  mesh.frustumCulled = false;
  return { mesh, bones };
}

const skull = new THREE.SphereGeometry(0.62, 48, 32);
skull.morphAttributes.position = [skull.clone().scale(1.2, 0.85, 1).getAttribute('position')];
const head = new THREE.Mesh(skull, toon('#ffd9a8')).translateY(1.3);
const body = new THREE.Mesh(new THREE.CapsuleGeometry(0.5, 0.6, 12, 32), toon('#2f9e8f'));
const hat = new THREE.Mesh(new THREE.ConeGeometry(0.42, 0.8, 32), toon('#e4572e')).rotateZ(-0.25).translateY(0.8);
const nose = new THREE.Mesh(new THREE.SphereGeometry(0.12, 24, 16), toon('#f29e7b')).translateZ(0.63);
const face = new THREE.Group();
const figure = new THREE.Group().add(body, head.add(hat, nose, face));

const limbs = [-1, 1].flatMap((side) => {
  const [arm, leg] = [limb(0.15, 1.1, '#ffd9a8'), limb(0.19, 1, '#35507a')];
  arm.mesh.position.set(0.48 * side, 0.45, 0);
  leg.mesh.position.set(0.24 * side, -0.6, 0);
  figure.add(arm.mesh, leg.mesh);
  const eye = new THREE.Mesh(new THREE.SphereGeometry(0.07), toon('black'));
  eye.position.set(0.23 * side, 0.15, 0.53);
  face.add(eye);
  return [
    { bones: arm.bones, side, spread: 1.3, sway: 0.45 },
    { bones: leg.bones, side, spread: 0.15, sway: 0.16 },
  ];
});

const { renderer, scene, camera } = makeApp(document.querySelector('main'));
camera.position.set(2.5, 1.5, 8.5);
new OrbitControls(camera, renderer.domElement);
scene.add(figure.translateY(-0.3));

const outlines = await Outlines.create();
scene.add(outlines);
outlines.set(figure, { width: 3, color: '#211d18' }).set(face, { method: 'none' });

const stillness = matchMedia('(prefers-reduced-motion: reduce)');
renderer.setAnimationLoop((timeMs) => {
  const beat = stillness.matches ? 1 : timeMs / 300;
  for (const { bones, side, spread, sway } of limbs) {
    for (const [at, bone] of bones.entries()) bone.rotation.z = (at ? 0 : side * spread) + sway * Math.sin(beat - at);
  }
  head.morphTargetInfluences = [Math.sin(beat) ** 2];
  head.rotation.z = 0.15 * Math.sin(beat);
  figure.rotation.y = 0.6 * Math.sin(beat / 4);
  renderer.render(scene, camera);
});
