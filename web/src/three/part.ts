// What one mesh draws: noticing when that changes, and handing its buffers to the core.

import type { BufferAttribute, InterleavedBufferAttribute, Material, Mesh, SkinnedMesh } from 'three';
import type { ShapeBuilder, Stream } from './wasm.js';

type Attribute = BufferAttribute | InterleavedBufferAttribute;

const NONE: readonly Attribute[] = [];
const NO_FLOATS = new Float32Array();
const attributeIds = new WeakMap<Attribute, number>();
let lastAttributeId = 0;

function isSkinned(mesh: Mesh): mesh is SkinnedMesh {
  const { skinIndex, skinWeight } = mesh.geometry.attributes;
  return Boolean((mesh as SkinnedMesh).isSkinnedMesh && (mesh as SkinnedMesh).skeleton && skinIndex && skinWeight);
}

function morphTargets(mesh: Mesh, name: 'position' | 'normal'): readonly Attribute[] {
  return (mesh.morphTargetInfluences && mesh.geometry.morphAttributes[name]) ?? NONE;
}

/** Whether a mesh has a pose. */
export function deforms(mesh: Mesh): boolean {
  return isSkinned(mesh) || morphTargets(mesh, 'position').length > 0;
}

/** Appends the start, the end and the side of each stretch of the index that three.js draws. */
function pushRuns({ geometry, material }: Mesh, runs: number[]): void {
  const { drawRange, groups, index, attributes } = geometry;
  const limit = Math.min(drawRange.start + drawRange.count, (index ?? attributes.position)?.count ?? 0);
  const push = (start: number, count: number, drawnWith: Material | undefined): void => {
    const from = Math.max(start, drawRange.start, 0);
    const to = Math.min(start + count, limit);
    if (drawnWith?.visible && from < to) runs.push(from, to, drawnWith.side);
  };
  if (Array.isArray(material))
    for (const group of groups) push(group.start, group.count, material[group.materialIndex ?? 0]);
  else push(0, Infinity, material);
}

function pushVersion(attribute: Attribute | null | undefined, stamp: number[]): void {
  if (!attribute) {
    stamp.push(0);
    return;
  }
  let id = attributeIds.get(attribute);
  if (id === undefined) {
    id = ++lastAttributeId;
    attributeIds.set(attribute, id);
  }
  stamp.push(id, ('data' in attribute ? attribute.data : attribute).version);
}

/** Overwrites `stamp` with numbers that are the same exactly while the mesh draws the same triangles. */
export function writeStamp(mesh: Mesh, stamp: number[]): void {
  const { id, index, attributes, morphTargetsRelative } = mesh.geometry;
  stamp.length = 0;
  stamp.push(id, Number(morphTargetsRelative));
  pushVersion(index, stamp);
  pushVersion(attributes.position, stamp);
  pushVersion(attributes.normal, stamp);
  pushVersion(isSkinned(mesh) ? attributes.skinIndex : null, stamp);
  pushVersion(isSkinned(mesh) ? attributes.skinWeight : null, stamp);
  for (const target of morphTargets(mesh, 'position')) pushVersion(target, stamp);
  stamp.push(-1);
  pushRuns(mesh, stamp);
}

/** The values that a shader would see, `size` for each vertex, tightly packed. */
function floats(attribute: Attribute | undefined, size: 3 | 4): Float32Array {
  if (!attribute) return NO_FLOATS;
  const { array, itemSize, count } = attribute;
  if (!array) throw new Error('its vertices are only on the GPU');
  if (array instanceof Float32Array && itemSize === size && !('data' in attribute))
    return array.subarray(0, Math.floor(count) * size);
  const values = new Float32Array(Math.floor(count) * size);
  for (let vertex = 0, at = 0; at < values.length; vertex++, at += size) {
    values[at] = attribute.getX(vertex);
    if (itemSize > 1) values[at + 1] = attribute.getY(vertex);
    if (itemSize > 2) values[at + 2] = attribute.getZ(vertex);
    if (itemSize > 3 && size > 3) values[at + 3] = attribute.getW(vertex);
  }
  return values;
}

/** Copies a mesh's buffers into a shape. */
export function addPart(mesh: Mesh, builder: ShapeBuilder): void {
  const { index, attributes, morphTargetsRelative } = mesh.geometry;
  if (index && !index.array) throw new Error('its index is only on the GPU');
  const runs: number[] = [];
  if (attributes.position) pushRuns(mesh, runs);
  const indices = index && new Uint32Array(index.array);
  builder.add_part(floats(attributes.position, 3), floats(attributes.normal, 3), indices, Uint32Array.from(runs));
  if (isSkinned(mesh)) builder.add_skin(floats(attributes.skinIndex, 4), floats(attributes.skinWeight, 4));
  for (const [number, target] of morphTargets(mesh, 'position').entries()) {
    builder.add_morph_target(floats(target, 3), floats(morphTargets(mesh, 'normal')[number], 3), morphTargetsRelative);
  }
}

/** Appends a mesh's pose, as `Rig::pose` reads it. */
export function pushPose(mesh: Mesh, stream: Stream): void {
  const influences = mesh.morphTargetInfluences ?? [];
  stream.push(influences.length);
  stream.append(influences);
  if (!isSkinned(mesh)) {
    stream.push(0);
    return;
  }
  const { bones, boneMatrices } = mesh.skeleton;
  const matrices = boneMatrices?.subarray(0, bones.length * 16) ?? NO_FLOATS;
  stream.push(2 + Math.floor(matrices.length / 16));
  stream.append(mesh.bindMatrixInverse.elements);
  stream.append(mesh.bindMatrix.elements);
  stream.append(matrices.subarray(0, matrices.length - (matrices.length % 16)));
}
