import type { BufferGeometry, Mesh, Object3D } from 'three';
import { mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js';

export const meshesOf = (root: Object3D): Mesh[] => root.getObjectsByProperty('isMesh', true) as Mesh[];

/** Indexed, with smooth normals: the best case for a shell. */
export function smoothed(geometry: BufferGeometry): BufferGeometry {
  const merged = mergeVertices(geometry.deleteAttribute('normal').deleteAttribute('uv'), 1e-6);
  merged.computeVertexNormals();
  return merged;
}
