// The vertex and index buffers of a plan's draws.

import {
  BufferAttribute,
  InstancedBufferGeometry,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  Material,
  MathUtils,
  Mesh,
  Scene,
  Sphere,
  WebGLRenderTarget,
} from 'three';
import type { Host } from './host.js';
import type { Engine } from './wasm.js';

/** A geometry, and where it is up to date. */
export interface Buffers {
  readonly geometry: InstancedBufferGeometry;
  /** Of each renderer that has it, the `info`, which three.js replaces when it gets a lost context back. */
  uploadedTo: WeakSet<object>;
}

interface MeshBuffers extends Buffers {
  readonly vertices: InterleavedBuffer;
  /** Of the pose that it holds. */
  version: number;
  isUsed: boolean;
}

/** Two triangles. */
export const INDICES_PER_QUAD = 6;
const MIN_QUADS = 1024;
/** The words of each attribute of the core's `Vertex`, and where it starts. */
const ATTRIBUTES = [
  [3, 0],
  [3, 3],
  [4, 6],
] as const;
const VERTEX_WORDS = 10;

function indexed(indices: Uint32Array): InstancedBufferGeometry {
  const geometry = new InstancedBufferGeometry().setIndex(new BufferAttribute(indices, 1));
  // Or three.js would look for positions to work one out from.
  geometry.boundingSphere = new Sphere();
  return geometry;
}

export class BufferStore {
  readonly #engine: Engine;
  /** By shape, then by form. */
  readonly #meshes = new Map<number, MeshBuffers[]>();
  #quads: Buffers | undefined;
  readonly #unseen = Object.assign(new Material(), { visible: false });
  readonly #scene = new Scene();
  readonly #nowhere = new WebGLRenderTarget(1, 1, { depthBuffer: false });

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** At least this many quads. */
  quads(count: number): Buffers {
    if (!this.#quads?.geometry.index || this.#quads.geometry.index.count < count * INDICES_PER_QUAD) {
      this.#quads?.geometry.dispose();
      const indices = this.#engine.quad_indices(MathUtils.ceilPowerOfTwo(Math.max(count, MIN_QUADS)));
      this.#quads = { geometry: indexed(indices), uploadedTo: new WeakSet() };
    }
    return this.#quads;
  }

  /** A form of a shape, in this version of its pose. */
  mesh(shape: number, form: number, version: number): MeshBuffers {
    const forms = this.#meshes.get(shape) ?? [];
    this.#meshes.set(shape, forms);
    forms[form] ??= this.#makeMesh(shape, form, version);
    const buffers = forms[form];
    if (buffers.version !== version) {
      buffers.vertices.set(this.#engine.geometry(shape, form, false), 0).needsUpdate = true;
      buffers.uploadedTo = new WeakSet();
    }
    buffers.version = version;
    buffers.isUsed = true;
    return buffers;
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
  upload({ renderer, camera }: Host, pending: ReadonlySet<Buffers>): void {
    for (const { geometry, uploadedTo } of pending) {
      this.#scene.add(Object.assign(new Mesh(geometry, this.#unseen), { frustumCulled: false }));
      uploadedTo.add(renderer.info);
    }
    const saved = [renderer.autoClear, renderer.info.autoReset, renderer.xr.enabled] as const;
    renderer.autoClear = renderer.info.autoReset = renderer.xr.enabled = false;
    renderer.setRenderTarget(this.#nowhere);
    // With the host's camera, which three.js works out its clipping planes for.
    renderer.render(this.#scene, camera);
    [renderer.autoClear, renderer.info.autoReset, renderer.xr.enabled] = saved;
    this.#scene.clear();
  }

  dispose(): void {
    for (const shape of this.#meshes.keys()) this.free(shape);
    this.#quads?.geometry.dispose();
    this.#nowhere.dispose();
  }

  #makeMesh(shape: number, form: number, version: number): MeshBuffers {
    const geometry = indexed(this.#engine.geometry(shape, form, true));
    const vertices = new InterleavedBuffer(this.#engine.geometry(shape, form, false), VERTEX_WORDS);
    for (const [location, [words, first]] of ATTRIBUTES.entries()) {
      geometry.setAttribute(`_p2vs_location${location}`, new InterleavedBufferAttribute(vertices, words, first));
    }
    return { geometry, vertices, uploadedTo: new WeakSet(), version, isUsed: true };
  }
}
