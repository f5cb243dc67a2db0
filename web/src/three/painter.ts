// Carries out a frame plan, in the middle of the host's frame.

import { Mesh, type Texture } from 'three';
import { BufferStore, type Buffers, INDICES_PER_STROKE } from './buffers.js';
import type { Host } from './host.js';
import { Materials } from './materials.js';
import { Data, Layers } from './textures.js';
import type { Engine } from './wasm.js';

/** See `Engine::plan`. */
type Draw = [layer: number, pipeline: number, shape: number, form: number, first: number, count: number];

const HOST_PASS = -1;
const STROKES = -1;
const WHOLE = { start: 0, count: Infinity };
/** Layer n is at this binding plus n, in the WGSL. */
const FIRST_LAYER_BINDING = 2;
/** WebGL2 promises no more samplers. */
const BINDINGS = 16;

export class Painter {
  readonly buffers: BufferStore;
  readonly #engine: Engine;
  readonly #materials: Materials;
  readonly #data: Data;
  readonly #layers = new Layers();
  /** What three.js is told that it draws. */
  readonly #object = new Mesh();
  #draws: Draw[] = [];

  constructor(engine: Engine) {
    this.#engine = engine;
    this.buffers = new BufferStore(engine);
    this.#materials = new Materials(engine);
    this.#data = new Data(engine);
  }

  /** Plans these items, and draws them. */
  paint(host: Host, items: Float64Array): void {
    const planned = this.#engine.plan(host.view(), items);
    if (planned) {
      this.#draws = Array.from(
        { length: planned.length / 6 },
        (_, at) => [...planned.subarray(6 * at, 6 * at + 6)] as Draw,
      );
    }
    if (!this.#draws.some(([layer]) => layer === HOST_PASS)) return;

    const { renderer, viewport } = host;
    const strokeCount = this.#draws.reduce(
      (most, [, , shape, , first, count]) => (shape === STROKES ? Math.max(most, first + count) : most),
      0,
    );
    const calls = this.#draws.map(([layer, pipeline, shape, form, first, count]) => {
      const material = this.#materials.get(pipeline, host.depthMode);
      const mesh = shape === STROKES ? undefined : this.buffers.mesh(shape, form);
      const buffers = mesh ?? this.buffers.strokes(strokeCount);
      const range = mesh ? WHOLE : { start: first * INDICES_PER_STROKE, count: count * INDICES_PER_STROKE };
      const draw = (): void => {
        if (mesh) mesh.geometry.instanceCount = count;
        this.#materials.setUniform('first_instance_texel', first);
        material.uniformsNeedUpdate = true;
        renderer.renderBufferDirect(host.camera, host.scene, buffers.geometry, material, this.#object, range);
      };
      return { layer, buffers, draw };
    });
    this.#setUniforms(host, planned !== undefined);

    const pending = new Set<Buffers>(
      calls.map(({ buffers }) => buffers).filter(({ uploadedTo }) => !uploadedTo.has(renderer.info)),
    );
    const layers = new Set(calls.map(({ layer }) => layer).filter((layer) => layer !== HOST_PASS));
    if (pending.size + layers.size > 0) {
      host.offScreen(() => {
        if (pending.size > 0) this.buffers.upload(renderer, pending);
        for (const layer of layers) {
          const texture = this.#layers.begin(renderer, layer, viewport);
          for (const call of calls) if (call.layer === layer) call.draw();
          this.#bind(FIRST_LAYER_BINDING + layer, texture);
        }
      });
    }
    this.#materials.setUniform('viewport_origin_px', [viewport.x, viewport.y]);
    for (const call of calls) if (call.layer === HOST_PASS) call.draw();
  }

  /** Frees what has not been drawn with since the last call. */
  freeIdle(): void {
    for (const store of [this.buffers, this.#data, this.#layers]) store.freeIdle();
  }

  dispose(): void {
    for (const store of [this.buffers, this.#data, this.#layers, this.#materials]) store.dispose();
  }

  /** As the first layer needs them. */
  #setUniforms(host: Host, isNewPlan: boolean): void {
    this.#materials.setUniform('frame_words', this.#engine.uniforms());
    this.#materials.setUniform('viewport_origin_px', [0, 0]);
    this.#materials.setUniform('near_and_far', host.nearAndFar());
    for (let binding = FIRST_LAYER_BINDING; binding < BINDINGS; binding++) this.#bind(binding, this.#layers.blank);
    const data = this.#data.texture(isNewPlan);
    this.#bind(1, data);
    this.#materials.setUniform('instances', data);
  }

  #bind(binding: number, texture: Texture): void {
    this.#materials.setUniform(`binding_${binding}`, texture);
  }
}
