// Carries out a frame plan, in the middle of the host's frame.

import { Mesh, type Texture } from 'three';
import { BufferStore, type Buffers, INDICES_PER_QUAD } from './buffers.js';
import type { Host } from './host.js';
import { Materials } from './materials.js';
import { CUT_OUT, type Draw, type Pass, QUADS, readPasses } from './plan.js';
import { type Sampled, Sampler } from './sampler.js';
import { Layers, Table } from './textures.js';
import type { Engine } from './wasm.js';

const WHOLE = { start: 0, count: Infinity };
/** In the WGSL, the three tables are at bindings 1 to 3, and the layers follow. */
const FIRST_LAYER_BINDING = 4;
const BINDINGS = Array.from({ length: 10 }, (_, binding) => `binding_${binding}`);

export class Painter {
  readonly buffers: BufferStore;
  readonly #engine: Engine;
  readonly #materials: Materials;
  readonly #tables: Table[];
  readonly #layers = new Layers();
  readonly #sampler = new Sampler();
  /** What three.js is told that it draws. */
  readonly #object = new Mesh();
  #passes: Pass[] = [];

  constructor(engine: Engine) {
    this.#engine = engine;
    this.buffers = new BufferStore(engine);
    this.#materials = new Materials(engine);
    this.#tables = [0, 1, 2].map((number) => new Table(engine, number));
  }

  /** Plans a frame from its numbers, and draws it. `sampled` has what its cut-outs stand for. */
  paint(host: Host, frame: Float64Array, sampled: readonly Sampled[]): void {
    const planned = this.#engine.plan(frame);
    if (planned.length > 0) this.#passes = readPasses(planned);
    const passes = this.#passes;
    if (!passes.at(-1)?.draws.length) return;

    let quads = 0;
    for (const { draws } of passes) for (const draw of draws) if (draw[3] === QUADS) quads = Math.max(quads, draw[5]);
    const uniforms = this.#engine.uniforms();
    const pending = new Set<Buffers>();
    const callOf = ([pipeline, firstInstance, instanceCount, kind, first, second, version]: Draw): (() => void) => {
      if (kind === CUT_OUT) {
        const shapesFromClip = new Float32Array(uniforms.buffer, 0, 4);
        return () => this.#sampler.draw(host, sampled[first] as Sampled, second, shapesFromClip);
      }
      const material = this.#materials.get(pipeline, host.depthMode);
      const buffers = kind === QUADS ? this.buffers.quads(quads) : this.buffers.mesh(first, second, version);
      const range =
        kind === QUADS ? { start: first * INDICES_PER_QUAD, count: (second - first) * INDICES_PER_QUAD } : WHOLE;
      if (!buffers.uploadedTo.has(host.renderer.info)) pending.add(buffers);
      return () => {
        buffers.geometry.instanceCount = instanceCount;
        this.#materials.setUniform('naga_vs_first_instance', firstInstance);
        material.uniformsNeedUpdate = true;
        host.renderer.renderBufferDirect(host.camera, host.scene, buffers.geometry, material, this.#object, range);
      };
    };
    const calls = passes.map(({ draws }) => draws.map(callOf));
    const hostCalls = calls.pop() ?? [];
    this.#setUniforms(host, uniforms.subarray(4));

    if (pending.size + calls.length > 0) {
      host.offScreen(() => {
        if (pending.size > 0) this.buffers.upload(host, pending);
        for (const [number, layerCalls] of calls.entries()) {
          const { layer } = passes[number] as Pass;
          const texture = this.#layers.begin(host.renderer, layer);
          for (const call of layerCalls) call();
          this.#bind(layer[1], texture);
        }
      });
    }
    for (const call of hostCalls) call();
  }

  /** Frees what has not been drawn with since the last call. */
  freeIdle(): void {
    for (const store of [this.buffers, ...this.#tables, this.#layers, this.#sampler]) store.freeIdle();
  }

  dispose(): void {
    for (const store of [this.buffers, ...this.#tables, this.#layers, this.#sampler, this.#materials]) store.dispose();
  }

  /** As the first layer needs them. */
  #setUniforms(host: Host, words: Uint32Array): void {
    this.#materials.setUniform('frame_words', words);
    this.#materials.setUniform('origin_px', host.viewport);
    this.#materials.setUniform('near_and_far', host.nearAndFar());
    for (let binding = FIRST_LAYER_BINDING; binding < BINDINGS.length; binding++) this.#bind(binding, undefined);
    // Padding one table can move the core's memory from under another, so all are sized before any is read.
    for (const table of this.#tables) table.fit();
    for (const [number, table] of this.#tables.entries()) this.#bind(number + 1, table.texture());
  }

  #bind(binding: number, texture: Texture | undefined): void {
    this.#materials.setUniform(BINDINGS[binding] as string, texture ?? this.#layers.blank);
  }
}
