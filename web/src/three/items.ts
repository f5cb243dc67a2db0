// Turns a frame's picks into the items that the core plans from.

import {
  type BufferGeometry,
  type Camera,
  Frustum,
  type InstancedMesh,
  Matrix4,
  type Mesh,
  type SkinnedMesh,
} from 'three';
import { deforms, pushPose, writeStamp } from './part.js';
import type { Pen, Pick } from './selection.js';
import type { Shape, Shapes } from './shapes.js';
import { type Engine, Stream } from './wasm.js';

/** A mesh, for as long as it draws the same triangles. */
interface Part {
  readonly mesh: Mesh;
  readonly stamp: readonly number[];
  readonly key: string;
  readonly deforms: boolean;
  /** Known once it has been prepared alone. */
  isOpen?: boolean;
  /** What it was last drawn as, if it was the first of those parts. */
  body?: Body;
}

/** Parts that are outlined as one surface. */
interface Body {
  readonly parts: readonly Part[];
  readonly atRest: Shape;
  readonly shape: Shape;
}

/** Picks that may continue one another. */
interface Cluster {
  readonly pick: Pick;
  readonly parts: [Part, ...Part[]];
}

const frustum = new Frustum();
const clipFromWorld = new Matrix4();

function isEqual<Value>(a: ArrayLike<Value>, b: ArrayLike<Value>): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

/** The matrices of the instances that are drawn, if the mesh has instances. */
function instanceMatrices(mesh: Mesh): Float32Array | undefined {
  const { isInstancedMesh, instanceMatrix, count } = mesh as InstancedMesh;
  if (!isInstancedMesh) return undefined;
  return instanceMatrix.array.subarray(
    0,
    16 * Math.max(0, Math.floor(Math.min(count, instanceMatrix.count))),
  ) as Float32Array;
}

/** Whether two meshes move as one, as the primitives do that GLTFLoader makes of one glTF mesh. */
function movesWith(a: Pick, b: Pick): boolean {
  if (a.pen !== b.pen || a.mesh.parent !== b.mesh.parent || a.instancePens || b.instancePens) return false;
  return (
    a.mesh.matrixWorld.equals(b.mesh.matrixWorld) &&
    isEqual((a.mesh as SkinnedMesh).skeleton?.bones ?? [], (b.mesh as SkinnedMesh).skeleton?.bones ?? []) &&
    isEqual(instanceMatrices(a.mesh) ?? [0], instanceMatrices(b.mesh) ?? [0])
  );
}

/** Equal for picks that move as one, and seldom for others. */
function placeHash({ mesh, pen }: Pick): number {
  const hash = (mesh.parent?.id ?? 0) + Math.PI * (pen?.style ?? 0);
  return mesh.matrixWorld.elements.reduce((sum, element) => sum * Math.SQRT2 + element, hash);
}

export class Items {
  readonly #engine: Engine;
  readonly #shapes: Shapes;
  readonly #onPose: (shape: number) => void;
  readonly #parts = new WeakMap<Mesh, Part>();
  readonly #edited = new Set<BufferGeometry>();
  readonly #stamp: number[] = [];
  readonly #items = new Stream();
  readonly #pose = new Stream();
  #now = 0;

  /** `onPose` gets the number of each shape whose vertices move. */
  constructor(engine: Engine, shapes: Shapes, onPose: (shape: number) => void) {
    this.#engine = engine;
    this.#shapes = shapes;
    this.#onPose = onPose;
  }

  /** Prepares and poses what the picks need, and returns their items as `Engine::plan` reads them. */
  collect(picks: readonly Pick[], camera: Camera, now: number): Float64Array {
    this.#now = now;
    clipFromWorld.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    frustum.setFromProjectionMatrix(clipFromWorld, camera.coordinateSystem, camera.reversedDepth);

    const places = new Map<number, Cluster[]>();
    for (const pick of picks) {
      const part = this.#partOf(pick.mesh);
      if (part.isOpen === false) {
        this.#add(pick, [part]);
        continue;
      }
      const hash = placeHash(pick);
      const clusters = places.get(hash) ?? [];
      const cluster = clusters.find((other) => movesWith(other.pick, pick));
      if (cluster) cluster.parts.push(part);
      else places.set(hash, [...clusters, { pick, parts: [part] }]);
    }
    for (const clusters of places.values()) for (const cluster of clusters) this.#addCluster(cluster);

    for (const geometry of this.#edited) this.#shapes.freeOutdated(geometry, now);
    this.#edited.clear();
    return this.#items.take();
  }

  #partOf(mesh: Mesh): Part {
    const old = this.#parts.get(mesh);
    writeStamp(mesh, this.#stamp);
    if (old && isEqual(old.stamp, this.#stamp)) return old;
    const part: Part = { mesh, stamp: [...this.#stamp], key: this.#stamp.join(), deforms: deforms(mesh) };
    if (old?.stamp[0] === mesh.geometry.id) {
      this.#edited.add(mesh.geometry);
      // Joining a closed part to others does no harm, and finding out would prepare it twice for each edit.
      if (old.isOpen) part.isOpen = true;
    }
    this.#parts.set(mesh, part);
    return part;
  }

  /** Closed parts stay apart, so that the rest of an assembly is untouched when one of them changes. */
  #addCluster({ pick, parts }: Cluster): void {
    const open: Part[] = [];
    for (const part of parts) {
      if (parts.length > 1) part.isOpen ??= this.#shapes.prepared(part.key, [part.mesh], this.#now).isOpen;
      if (part.isOpen === false) this.#add(pick, [part]);
      else open.push(part);
    }
    this.#add(pick, open);
  }

  #bodyOf(first: Part, parts: readonly Part[]): Body {
    if (first.body && !first.body.shape.isFreed && isEqual(first.body.parts, parts)) return first.body;
    const meshes = parts.map((part) => part.mesh);
    const atRest = this.#shapes.prepared(parts.map((part) => part.key).join('+'), meshes, this.#now);
    if (parts.length === 1) first.isOpen = atRest.isOpen;
    const shape = parts.some((part) => part.deforms) ? this.#shapes.posed(atRest, first.mesh) : atRest;
    first.body = { parts, atRest, shape };
    return first.body;
  }

  #add({ mesh, pen, instancePens }: Pick, parts: readonly Part[]): void {
    const [first] = parts;
    // The core culls the rest. These are culled as three.js does it, which then leaves their skeletons out of date.
    const isCulled = (part: Part): boolean =>
      part.deforms && part.mesh.frustumCulled && !frustum.intersectsObject(part.mesh);
    if (!first || parts.every(isCulled)) return;
    const { atRest, shape } = this.#bodyOf(first, parts);
    atRest.usedAt = shape.usedAt = this.#now;
    const { number } = shape;
    if (number === undefined) return;

    const push = (drawnWith: Pen | undefined, instances?: Float32Array): void => {
      if (!drawnWith?.isDrawn || instances?.length === 0) return;
      if (shape !== atRest) {
        for (const part of parts) pushPose(part.mesh, this.#pose);
        if (this.#engine.pose(number, drawnWith.style, this.#pose.take())) this.#onPose(number);
      }
      this.#items.push(number);
      this.#items.push(drawnWith.style);
      this.#items.append(mesh.matrixWorld.elements);
      this.#items.push(instances ? instances.length / 16 : 0);
      if (instances) this.#items.append(instances);
    };
    const matrices = instanceMatrices(mesh);
    if (!matrices || !instancePens) {
      push(pen, matrices);
      return;
    }
    let next = 0;
    for (const instance of Uint32Array.from(instancePens.keys()).sort()) {
      push(pen, matrices.subarray(16 * next, 16 * instance));
      next = instance + 1;
      push(instancePens.get(instance), matrices.subarray(16 * instance, 16 * next));
    }
    push(pen, matrices.subarray(16 * next));
  }
}
