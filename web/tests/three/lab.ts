// What tests have at hand inside the page.

import { Outlines } from 'inkhull/three';
import * as THREE from 'three';
import { GLTFExporter } from 'three/examples/jsm/exporters/GLTFExporter.js';
import { EffectComposer } from 'three/examples/jsm/postprocessing/EffectComposer.js';
import { OutputPass } from 'three/examples/jsm/postprocessing/OutputPass.js';
import { RenderPass } from 'three/examples/jsm/postprocessing/RenderPass.js';
import { score } from './oracle.js';
import { Frame, Stage } from './stage.js';

const ball = (radius = 1): THREE.BufferGeometry => new THREE.SphereGeometry(radius, 48, 24);

/** A hard-edged bar whose upper half follows the second of two bones. */
function bar(material = new THREE.MeshBasicMaterial()): { mesh: THREE.SkinnedMesh; elbow: THREE.Bone } {
  const geometry = new THREE.BoxGeometry(0.5, 2, 0.5, 1, 8, 1);
  const position = geometry.getAttribute('position');
  const pulls = Array.from({ length: position.count }, (_, at) => THREE.MathUtils.clamp(position.getY(at) + 0.5, 0, 1));
  geometry.setAttribute(
    'skinIndex',
    new THREE.Uint8BufferAttribute(
      pulls.flatMap(() => [0, 1, 0, 0]),
      4,
    ),
  );
  geometry.setAttribute(
    'skinWeight',
    new THREE.Float32BufferAttribute(
      pulls.flatMap((pull) => [1 - pull, pull, 0, 0]),
      4,
    ),
  );
  const elbow = new THREE.Bone();
  const root = new THREE.Bone().add(elbow);
  const mesh = new THREE.SkinnedMesh(geometry, material).add(root);
  mesh.bind(new THREE.Skeleton([root, elbow]));
  return { mesh, elbow };
}

/** A copy of a geometry with these of its triangles, and only the vertices that they use. */
function triangles(geometry: THREE.BufferGeometry, from: number, to: number): THREE.BufferGeometry {
  return geometry
    .clone()
    .setIndex([...(geometry.index?.array.subarray(3 * from, 3 * to) ?? [])])
    .toNonIndexed();
}

const things = {
  THREE,
  Outlines,
  Stage,
  Frame,
  score,
  ball,
  bar,
  triangles,
  EffectComposer,
  GLTFExporter,
  OutputPass,
  RenderPass,
  RED: { width: 4, color: 'red' },
};

declare global {
  var lab: typeof things;
}
globalThis.lab = things;
