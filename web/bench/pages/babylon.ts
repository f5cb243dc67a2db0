// A stage's rigid meshes, rebuilt in Babylon.js and seen through the same camera.

import type {} from 'babylonjs';
import { InstancedMesh, MathUtils, type Mesh, SkinnedMesh } from 'three';
import { meshesOf } from './shapes.js';
import { type Drawing, HEIGHT_PX, type Stage, WIDTH_PX } from './stage.js';

/** It defines the global `BABYLON`. Bundled, it would slow every race that it is not in. */
const SCRIPT = '/bench/node_modules/babylonjs/babylon.js';

/** Outlines meshes, each given with the line's width in its own units. */
type Decorate = (scene: BABYLON.Scene, lineWidths: Map<BABYLON.Mesh, number>, linePx: number) => void;

export const babylonHull: Decorate = (_, lineWidths) => {
  for (const [mesh, outlineWidth] of lineWidths) {
    Object.assign(mesh, { renderOutline: true, outlineColor: BABYLON.Color3.Red(), outlineWidth });
  }
};

export const babylonSelection: Decorate = (scene, lineWidths, linePx) => {
  const layer = new BABYLON.SelectionOutlineLayer('', scene);
  Object.assign(layer, { outlineColor: BABYLON.Color3.Red(), outlineThickness: linePx });
  layer.addSelection([...lineWidths.keys()]);
};

function copyOf(source: Mesh, material: BABYLON.Material): BABYLON.Mesh {
  const { geometry, matrixWorld } = source;
  const { count } = geometry.getAttribute('position');
  const floats = (name: string): Float32Array =>
    Float32Array.from({ length: count * 3 }, (_, at) =>
      geometry.getAttribute(name).getComponent(Math.floor(at / 3), at % 3),
    );
  const indices = geometry.index ? [...geometry.index.array] : [...Array(count).keys()];
  const mesh = new BABYLON.Mesh('', material.getScene());
  Object.assign(mesh, { material, sideOrientation: BABYLON.Material.CounterClockWiseSideOrientation });
  Object.assign(new BABYLON.VertexData(), {
    positions: floats('position'),
    normals: floats('normal'),
    indices,
  }).applyToMesh(mesh);
  mesh.freezeWorldMatrix(BABYLON.Matrix.FromArray(matrixWorld.elements));
  if (source instanceof InstancedMesh)
    mesh.thinInstanceSetBuffer('matrix', new Float32Array(source.instanceMatrix.array), 16);
  return mesh;
}

export async function babylon(stage: Stage, decorate?: Decorate): Promise<Drawing | undefined> {
  const { camera, root, outlined, linePx, setting } = stage;
  if (meshesOf(root).some((mesh) => mesh instanceof SkinnedMesh)) return undefined;
  await import(SCRIPT);
  const canvas = Object.assign(document.createElement('canvas'), { width: WIDTH_PX, height: HEIGHT_PX });
  const engine = new BABYLON.Engine(canvas, setting.samples > 0, { preserveDrawingBuffer: true, stencil: true });
  const scene = Object.assign(new BABYLON.Scene(engine), { useRightHandedSystem: true });
  scene.clearColor.set(0, 0, 0, 1);
  const eye = new BABYLON.TargetCamera('', BABYLON.Vector3.Zero(), scene);
  Object.assign(eye, { fov: MathUtils.degToRad(camera.fov), minZ: camera.near, maxZ: camera.far });
  new BABYLON.HemisphericLight('', BABYLON.Vector3.Up(), scene);

  const material = new BABYLON.StandardMaterial('', scene);
  const lineWorld = (linePx * 2 * camera.position.length() * Math.tan(eye.fov / 2)) / HEIGHT_PX;
  const lineWidths = new Map<BABYLON.Mesh, number>();
  root.updateMatrixWorld(true);
  for (const source of meshesOf(root)) {
    const copy = copyOf(source, material);
    if (outlined.includes(source)) lineWidths.set(copy, lineWorld / source.matrixWorld.getMaxScaleOnAxis());
  }
  decorate?.(scene, lineWidths, linePx);
  await scene.whenReadyAsync();
  const render = (): void => {
    eye.position.fromArray(camera.position.toArray());
    eye.setTarget(BABYLON.Vector3.Zero());
    engine.beginFrame();
    scene.render();
    engine.endFrame();
  };
  return { canvas, render };
}
