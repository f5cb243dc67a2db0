// The vertex and index buffers of a plan's draws.

import {
  BufferAttribute,
  BufferGeometry,
  Camera,
  InstancedBufferGeometry,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  Material,
  MathUtils,
  Mesh,
  Scene,
  Sphere,
  type WebGLRenderer,
  WebGLRenderTarget,
} from 'three';
import type { Engine } from './wasm.js';

/** A geometry, and where it is up to date. */
export interface Buffers {
  readonly geometry: BufferGeometry;
  /** Of each renderer that has it, the `info`, which three.js replaces when it gets a lost context back. */
  uploadedTo: WeakSet<object>;
}

interface MeshBuffers extends Buffers {
  readonly geometry: InstancedBufferGeometry;
  readonly vertices: InterleavedBuffer;
  isStale: boolean;
  isUsed: boolean;
}

/** Two triangles. */
export const INDICES_PER_STROKE = 6;
const MIN_STROKES = 1024;

function indexed<Geometry extends BufferGeometry>(geometry: Geometry, indices: Uint32Array): Geometry {
  geometry.setIndex(new BufferAttribute(indices, 1));
  // Or three.js would look for positions to work one out from.
  geometry.boundingSphere = new Sphere();
  return geometry;
}

export class BufferStore {
  readonly #engine: Engine;
  /** By shape, then by form. */
  readonly #meshes = new Map<number, MeshBuffers[]>();
  #strokes: Buffers | undefined;
  readonly #unseen = Object.assign(new Material(), { visible: false });
  readonly #camera = new Camera();
  readonly #scene = new Scene();
  readonly #nowhere = new WebGLRenderTarget(1, 1, { depthBuffer: false });

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Quads for at least this many strokes. */
  strokes(count: number): Buffers {
    if (!this.#strokes?.geometry.index || this.#strokes.geometry.index.count < count * INDICES_PER_STROKE) {
      this.#strokes?.geometry.dispose();
      const indices = this.#engine.stroke_indices(MathUtils.ceilPowerOfTwo(Math.max(count, MIN_STROKES)));
      this.#strokes = { geometry: indexed(new BufferGeometry(), indices), uploadedTo: new WeakSet() };
    }
    return this.#strokes;
  }

  /** A form of a shape, in its present pose. */
  mesh(shape: number, form: number): MeshBuffers {
    const forms = this.#meshes.get(shape) ?? [];
    this.#meshes.set(shape, forms);
    forms[form] ??= this.#makeMesh(shape, form);
    const buffers = forms[form];
    if (buffers.isStale) {
      buffers.vertices.set(this.#engine.vertices(shape, form), 0).needsUpdate = true;
      buffers.uploadedTo = new WeakSet();
    }
    buffers.isStale = false;
    buffers.isUsed = true;
    return buffers;
  }

  markStale(shape: number): void {
    for (const buffers of this.#meshes.get(shape) ?? []) if (buffers) buffers.isStale = true;
  }

  free(shape: number): void {
    for (const buffers of this.#meshes.get(shape) ?? []) buffers?.geometry.dispose();
    this.#meshes.delete(shape);
  }

  /** Frees the meshes that have not been asked for since the last call. */
  freeIdle(): void {
    for (const [shape, forms] of this.#meshes) {
      if (!forms.some((buffers) => buffers.isUsed)) this.free(shape);
      for (const buffers of forms) if (buffers) buffers.isUsed = false;
    }
  }

  /**
   * three.js takes up a geometry only while it lists a scene's objects, which is over when outlines are planned. So
   * this has it list a scene of them, with nothing to draw. It leaves another target chosen.
   */
  upload(renderer: WebGLRenderer, pending: ReadonlySet<Buffers>): void {
    for (const { geometry, uploadedTo } of pending) {
      this.#scene.add(Object.assign(new Mesh(geometry, this.#unseen), { frustumCulled: false }));
      uploadedTo.add(renderer.info);
    }
    const saved = [renderer.autoClear, renderer.info.autoReset, renderer.xr.enabled] as const;
    renderer.autoClear = renderer.info.autoReset = renderer.xr.enabled = false;
    renderer.setRenderTarget(this.#nowhere);
    renderer.render(this.#scene, this.#camera);
    [renderer.autoClear, renderer.info.autoReset, renderer.xr.enabled] = saved;
    this.#scene.clear();
  }

  dispose(): void {
    for (const shape of this.#meshes.keys()) this.free(shape);
    this.#strokes?.geometry.dispose();
    this.#nowhere.dispose();
  }

  #makeMesh(shape: number, form: number): MeshBuffers {
    const geometry = indexed(new InstancedBufferGeometry(), this.#engine.indices(shape, form));
    const vertices = new InterleavedBuffer(this.#engine.vertices(shape, form), 6);
    for (const location of [0, 1]) {
      geometry.setAttribute(`_p2vs_location${location}`, new InterleavedBufferAttribute(vertices, 3, 3 * location));
    }
    return { geometry, vertices, uploadedTo: new WeakSet(), isStale: false, isUsed: true };
  }
}
