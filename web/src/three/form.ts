// Whether a mesh's triangles are its shape, or only its drawn pixels can tell.

import {
  type BatchedMesh,
  type InstancedBufferGeometry,
  type InstancedMesh,
  Material,
  type Mesh,
  type MeshStandardMaterial,
  type ShaderMaterial,
} from 'three';
import { alphaTextures, hasHoles } from './holes.js';

/** Its triangles are its shape; they hold its shape, which has holes; or its shape may lie anywhere. */
export type Form = 'solid' | 'holed' | 'loose';

/** Whether a mesh is drawn in places that neither its geometry nor its instances name. */
export function hasNoFixedEdges(mesh: Mesh): boolean {
  return Boolean(
    (mesh as BatchedMesh).isBatchedMesh ||
      (mesh.geometry as InstancedBufferGeometry).isInstancedBufferGeometry ||
      (mesh as InstancedMesh).morphTexture,
  );
}

/** Appends what a material's {@link Form} depends on; for most materials, nothing. */
export function pushLook(material: Material, stamp: unknown[]): void {
  const { displacementMap, vertexShader, onBeforeCompile } = material as ShaderMaterial & MeshStandardMaterial;
  const [map, alphaMap] = alphaTextures(material) ?? [];
  if (map || alphaMap) stamp.push(map?.image, alphaMap?.image, material.alphaTest);
  if (displacementMap || vertexShader || onBeforeCompile !== Material.prototype.onBeforeCompile) {
    stamp.push(displacementMap, vertexShader, onBeforeCompile);
  }
}

/** It errs towards true, since the flood is right either way. */
function movesVertices(material: Material): boolean {
  const { displacementMap, vertexShader, onBeforeCompile } = material as ShaderMaterial & MeshStandardMaterial;
  if (displacementMap || /vertexShader|\[native code]/.test(String(onBeforeCompile))) return true;
  const code = vertexShader?.replace(/\/\/.*|\/\*[\s\S]*?\*\/|\s/g, '');
  // The position goes in as it is, and nothing is added to anything or set in part.
  const isPlain = /vec4\(position,1|<begin_vertex>/.test(code) && !/[\w)\]][-+]|\.[xyzw]+[*/]?=|[*/]=/.test(code);
  return code !== undefined && !isPlain;
}

/** The form of a mesh that is drawn with these materials. */
export function formOf(mesh: Mesh, materials: readonly Material[]): Form {
  if (materials.some(movesVertices)) return 'loose';
  const isHoled = (material: Material): boolean =>
    hasHoles(mesh, material) || /\bdiscard\b/.test((material as ShaderMaterial).fragmentShader ?? '');
  return materials.some(isHoled) ? 'holed' : 'solid';
}
