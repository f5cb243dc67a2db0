// What one mesh draws: noticing when that changes, and handing its buffers to the core.

import {
  type BufferAttribute,
  type InterleavedBufferAttribute,
  type Material,
  Matrix4,
  type Mesh,
  type SkinnedMesh,
} from 'three';
import type { Engine, Stream } from './wasm.js';

type Attribute = BufferAttribute | InterleavedBufferAttribute;

const NONE: readonly Attribute[] = [];
const NO_FLOATS = new Float32Array();
const AT_REST = new Matrix4().elements;
const ids = new WeakMap<object, number>();
let lastId = 0;

export function isSkinned(mesh: Mesh): mesh is SkinnedMesh {
  const { skinIndex, skinWeight } = mesh.geometry.attributes;
  return Boolean((mesh as SkinnedMesh).isSkinnedMesh && (mesh as SkinnedMesh).skeleton && skinIndex && skinWeight);
}

function morphTargets(mesh: Mesh, name: 'position' | 'normal'): readonly Attribute[] {
  return (mesh.morphTargetInfluences && mesh.geometry.morphAttributes[name]) ?? NONE;
}

/** Appends the start, the end and the side of each stretch of the index that three.js draws. */
function pushRuns({ geometry, material }: Mesh, runs: unknown[]): void {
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

function pushVersion(attribute: Attribute | null | undefined, stamp: unknown[]): void {
  stamp.push(attribute, attribute && ('data' in attribute ? attribute.data : attribute).version);
}

/** Appends values that are the same exactly while the mesh draws the same triangles. Only `rim` reads normals. */
export function pushStamp(mesh: Mesh, hasRim: boolean, stamp: unknown[]): void {
  const { geometry } = mesh;
  const { attributes } = geometry;
  stamp.push(geometry);
  pushVersion(geometry.index, stamp);
  pushVersion(attributes.position, stamp);
  pushVersion(attributes._outline_width, stamp);
  if (isSkinned(mesh)) {
    pushVersion(attributes.skinIndex, stamp);
    pushVersion(attributes.skinWeight, stamp);
  }
  // The core keeps a morphed shape in one pose, so it cannot be shared.
  for (const target of morphTargets(mesh, 'position')) {
    stamp.push(mesh, geometry.morphTargetsRelative);
    pushVersion(target, stamp);
  }
  pushRuns(mesh, stamp);
  if (hasRim) pushVersion(attributes.normal, stamp);
}

/** A stamp as text. */
export function keyOf(stamp: readonly unknown[]): string {
  const nameOf = (value: unknown): unknown => {
    if (!value || typeof value !== 'object') return value;
    if (!ids.has(value)) ids.set(value, ++lastId);
    return `#${ids.get(value)}`;
  };
  return stamp.map(nameOf).join();
}

/** The values that a shader would see, `size` for each vertex, tightly packed. */
function floats(attribute: Attribute | undefined, size: number): Float32Array {
  if (!attribute) return NO_FLOATS;
  const { array, itemSize, count } = attribute;
  if (!array) throw new Error('its vertices are only on the GPU');
  if (array instanceof Float32Array && itemSize === size && !('data' in attribute))
    return array.subarray(0, Math.floor(count) * size);
  const values = new Float32Array(Math.floor(count) * size);
  for (let vertex = 0, at = 0; at < values.length; vertex++, at += size) {
    values[at] = attribute.getX(vertex);
    if (itemSize > 1 && size > 1) values[at + 1] = attribute.getY(vertex);
    if (itemSize > 2 && size > 2) values[at + 2] = attribute.getZ(vertex);
    if (itemSize > 3 && size > 3) values[at + 3] = attribute.getW(vertex);
  }
  return values;
}

/** Copies a mesh's buffers into the shape that the engine is making. Returns the bones that pull it. */
export function addPart(mesh: Mesh, hasRim: boolean, engine: Engine): Uint32Array | undefined {
  const { index, attributes, morphTargetsRelative } = mesh.geometry;
  if (index && !index.array) throw new Error('its index is only on the GPU');
  const runs: number[] = [];
  if (attributes.position) pushRuns(mesh, runs);
  const stray = engine.add_part(
    floats(attributes.position, 3),
    floats(hasRim ? attributes.normal : undefined, 3),
    floats(attributes._outline_width, 1),
    index?.array instanceof Uint32Array ? index.array : new Uint32Array(index?.array ?? []),
    Uint32Array.from(runs),
  );
  if (stray !== undefined)
    throw new Error(`a triangle uses vertex ${stray}, but only ${attributes.position?.count} exist`);
  for (const [number, target] of morphTargets(mesh, 'position').entries()) {
    const normals = hasRim ? morphTargets(mesh, 'normal')[number] : undefined;
    engine.add_morph_target(floats(target, 3), floats(normals, 3), morphTargetsRelative);
  }
  return isSkinned(mesh)
    ? engine.add_skin(floats(attributes.skinIndex, 4), floats(attributes.skinWeight, 4))
    : undefined;
}

/** Appends a mesh's pose, as `Rig::read_pose` reads it. */
export function pushPose(mesh: Mesh, bones: Uint32Array | undefined, stream: Stream): void {
  const targets = morphTargets(mesh, 'position').length;
  stream.push(targets);
  for (let target = 0; target < targets; target++) stream.push(mesh.morphTargetInfluences?.[target] ?? 0);
  if (!bones?.length) return;
  const { bindMatrix, bindMatrixInverse, skeleton } = mesh as SkinnedMesh;
  stream.append(bindMatrixInverse.elements).append(bindMatrix.elements);
  for (const bone of bones) {
    if (bone < skeleton.bones.length) stream.append(skeleton.boneMatrices as Float32Array, 16 * bone);
    else stream.append(AT_REST);
  }
}
