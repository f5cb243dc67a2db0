// Turns a frame's picks into the items that the core plans from.

import {
  type BufferGeometry,
  Frustum,
  type InstancedMesh,
  type Material,
  Matrix4,
  type Mesh,
  type ShaderMaterial,
  type SkinnedMesh,
} from 'three';
import { Copies, instanceMatrices } from './copies.js';
import { type Form, formOf, hasNoFixedEdges, pushLook } from './form.js';
import type { Host } from './host.js';
import { isSkinned, keyOf, pushPose, pushStamp } from './part.js';
import type { Sampled } from './sampler.js';
import type { Pen, Pick } from './selection.js';
import type { Shape, Shapes } from './shapes.js';
import type { Engine, Stream } from './wasm.js';

/** A mesh, for as long as it draws the same triangles with the same kind of material. */
interface Part {
  readonly mesh: Mesh;
  readonly stamp: readonly unknown[];
  readonly key: string;
  readonly hasRim: boolean;
  readonly form: Form;
  /** Known once it has been prepared alone. */
  isOpen?: boolean;
  /** What it was last drawn as, if it was the first of those parts. */
  body?: Body;
}

/** Parts that are outlined as one surface. */
interface Body {
  readonly parts: readonly Part[];
  readonly shape: Shape;
}

/** Picks that may continue one another. */
interface Cluster {
  readonly pick: Pick;
  readonly parts: Part[];
}

const NONE = -1;
const ALL_INSTANCES = 2 ** 31 - 1;
const frustum = new Frustum();
const clipFromWorld = new Matrix4();

function isEqual<Value>(a: ArrayLike<Value>, b: ArrayLike<Value>): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

const materialOf = ({ material }: Mesh): Material | undefined => (Array.isArray(material) ? material[0] : material);

/** Whether two meshes move as one, as the primitives do that GLTFLoader makes of one glTF mesh. */
function movesWith(a: Pick, b: Pick): boolean {
  if (a.pen !== b.pen || a.mesh.parent !== b.mesh.parent || a.instancePens || b.instancePens) return false;
  return (
    a.mesh.matrixWorld.equals(b.mesh.matrixWorld) &&
    isEqual(materialOf(a.mesh)?.clippingPlanes ?? [], materialOf(b.mesh)?.clippingPlanes ?? []) &&
    isEqual((a.mesh as SkinnedMesh).skeleton?.bones ?? [], (b.mesh as SkinnedMesh).skeleton?.bones ?? []) &&
    isEqual(instanceMatrices(a) ?? [0], instanceMatrices(b) ?? [0])
  );
}

/** Equal for picks that move as one, and seldom for others. */
function placeHash({ mesh, pen }: Pick): number {
  let hash = (mesh.parent?.id ?? 0) + Math.PI * (pen?.style ?? 0);
  for (const element of mesh.matrixWorld.elements) hash = hash * Math.SQRT2 + element;
  return hash;
}

export class Items {
  /** What the last frame's cut-outs stand for, by their numbers. */
  readonly sampled: Sampled[] = [];
  readonly copies: Copies;
  readonly #shapes: Shapes;
  readonly #stream: Stream;
  readonly #parts = new WeakMap<Mesh, Part>();
  readonly #edited = new Set<BufferGeometry>();
  #stamp: unknown[] = [];
  #now = 0;

  constructor(engine: Engine, shapes: Shapes, stream: Stream) {
    this.copies = new Copies(engine);
    this.#shapes = shapes;
    this.#stream = stream;
  }

  /** Prepares what the picks need, and appends their items to the stream as `Engine::plan` reads them. */
  collect(picks: readonly Pick[], host: Host, now: number): void {
    const { camera } = host;
    this.#now = now;
    this.sampled.length = 0;
    clipFromWorld.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    frustum.setFromProjectionMatrix(clipFromWorld, camera.coordinateSystem, camera.reversedDepth);

    const places = new Map<number, Cluster[]>();
    for (const pick of picks) {
      const part = this.#partOf(pick);
      if (part.isOpen === false || part.form !== 'solid') {
        this.#add(pick, [part], host);
        continue;
      }
      const hash = placeHash(pick);
      const clusters = places.get(hash) ?? [];
      const cluster = clusters.find((other) => movesWith(other.pick, pick));
      if (cluster) cluster.parts.push(part);
      else places.set(hash, [...clusters, { pick, parts: [part] }]);
    }
    for (const clusters of places.values()) for (const cluster of clusters) this.#addCluster(cluster, host);

    for (const geometry of this.#edited) this.#shapes.freeOutdated(geometry, now);
    this.#edited.clear();
  }

  #partOf({ mesh, pen, instancePens }: Pick): Part {
    const { material } = mesh;
    const [old, stamp] = [this.#parts.get(mesh), this.#stamp];
    stamp.length = 0;
    const hasRim = pen?.isRim === true || instancePens?.hasRim === true;
    pushStamp(mesh, hasRim, stamp);
    const shapeLength = stamp.length;
    stamp.push(pen?.isContour, hasNoFixedEdges(mesh));
    if (Array.isArray(material)) for (const each of material) pushLook(each, stamp);
    else pushLook(material, stamp);
    if (old && isEqual(old.stamp, stamp)) return old;

    this.#stamp = [];
    const form = hasNoFixedEdges(mesh) ? 'loose' : pen?.isContour ? 'solid' : formOf(mesh, [material].flat());
    const part: Part = { mesh, stamp, key: keyOf(stamp.slice(0, shapeLength)), hasRim, form };
    if (old?.stamp[0] === mesh.geometry) {
      this.#edited.add(mesh.geometry);
      // Joining a closed part to others does no harm, and finding out would prepare it twice for each edit.
      if (old.isOpen) part.isOpen = true;
    }
    this.#parts.set(mesh, part);
    return part;
  }

  /** Closed parts stay apart, so that the rest of an assembly is untouched when one of them changes. */
  #addCluster({ pick, parts }: Cluster, host: Host): void {
    const open: Part[] = [];
    for (const part of parts) {
      if (parts.length > 1) part.isOpen ??= this.#shapes.prepared([part], this.#now).isOpen;
      if (part.isOpen === false) this.#add(pick, [part], host);
      else open.push(part);
    }
    this.#add(pick, open, host);
  }

  #shapeOf(first: Part, parts: readonly Part[]): Shape {
    if (!first.body || first.body.shape.isFreed || !isEqual(first.body.parts, parts)) {
      first.body = { parts, shape: this.#shapes.prepared(parts, this.#now) };
      if (parts.length === 1) first.isOpen = first.body.shape.isOpen;
    }
    return first.body.shape;
  }

  #add(pick: Pick, parts: readonly Part[], host: Host): void {
    const [first] = parts;
    if (!first) return;
    const { mesh } = first;
    const material = materialOf(mesh) as (Material & Partial<ShaderMaterial>) | undefined;
    const { clippingPlanes: everywhere, localClippingEnabled } = host.renderer;
    const own = localClippingEnabled ? (material?.clippingPlanes ?? []) : [];
    // The core keeps only what all planes leave.
    const isLoose = first.form === 'loose' || (own.length > 1 && material?.clipIntersection);
    const isSampled = isLoose || first.form === 'holed';
    // The core culls the rest. These are culled as three.js does it, which then leaves their buffers out of date.
    const isCulled = ({ mesh }: Part): boolean => mesh.frustumCulled && !frustum.intersectsObject(mesh);
    if ((isSampled || isSkinned(mesh)) && parts.every(isCulled)) return;
    if (isLoose && parts.length > 1) {
      for (const part of parts) this.#add(pick, [part], host);
      return;
    }

    const shape = isLoose ? this.#shapes.prepared([], this.#now) : this.#shapeOf(first, parts);
    const planes = isLoose || material?.clipping === false ? [] : own.length ? [...everywhere, ...own] : everywhere;
    shape.usedAt = this.#now;
    const stream = this.#stream;
    const push = (pen: Pen, instances: number, firstInstance: number, end: number): void => {
      if (shape.number === undefined) return;
      const cutOut = isSampled ? this.sampled.push([mesh, firstInstance, end]) - 1 : NONE;
      stream.push(shape.number).push(pen.style).push(instances).push(cutOut).append(mesh.matrixWorld.elements);
      stream.push(planes.length);
      for (const { normal, constant } of planes) stream.push(normal.x).push(normal.y).push(normal.z).push(constant);
      for (let at = 0; at < shape.bones.length; at++) pushPose((parts[at] as Part).mesh, shape.bones[at], stream);
    };
    if ((mesh as InstancedMesh).isInstancedMesh) {
      for (const run of this.copies.runs(pick)) push(run.pen, run.number, run.first, run.end);
    } else if (pick.pen?.isDrawn) {
      push(pick.pen, NONE, 0, ALL_INSTANCES);
    }
  }
}
