// The plan's data, and its off-screen layers. Both only grow between sweeps, so that cameras can take turns.

import {
  DataTexture,
  NearestFilter,
  RedIntegerFormat,
  RGBAIntegerFormat,
  type Texture,
  UnsignedIntType,
  type Vector4,
  type WebGLRenderer,
  WebGLRenderTarget,
} from 'three';
import { type Engine, memory } from './wasm.js';

const NO_GROUP = new Uint32Array(4);
/** Room to grow into. The whole texture is uploaded for each plan, so there is not much. */
const SLACK = 1.25;

/** The strokes, inks and instances. */
export class Data {
  readonly #engine: Engine;
  #texture: DataTexture | undefined;
  #mostRows = 0;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** The texture with the last plan. It reads the core's memory, so nothing may call the core before it is uploaded. */
  texture(isNewPlan: boolean): DataTexture {
    const [width, rows] = [this.#engine.data_width(), this.#engine.data_rows()];
    this.#mostRows = Math.max(this.#mostRows, rows);
    if (!this.#texture || this.#texture.image.height < rows) {
      this.dispose();
      this.#texture = new DataTexture(null, width, Math.floor(rows * SLACK), RGBAIntegerFormat, UnsignedIntType);
    }
    const { image, version } = this.#texture;
    const address = this.#engine.data(image.height);
    image.data = new Uint32Array(memory().buffer, address, 4 * width * image.height);
    if (isNewPlan || version === 0) this.#texture.needsUpdate = true;
    return this.#texture;
  }

  /** Frees the texture if it has been far too large since the last call. */
  freeIdle(): void {
    if ((this.#texture?.image.height ?? 0) > 2 * this.#mostRows) this.dispose();
    this.#mostRows = 0;
  }

  dispose(): void {
    this.#texture?.dispose();
    this.#texture = undefined;
  }
}

interface Layer {
  readonly target: WebGLRenderTarget;
  /** The largest viewport since the last sweep. */
  mostPixels: number;
}

/** Integer images that the plan draws before the host's pass. */
export class Layers {
  /** Stands in for a layer that has not been drawn. */
  readonly blank = new DataTexture(new Uint32Array(1), 1, 1, RedIntegerFormat, UnsignedIntType);
  readonly #layers = new Map<number, Layer>();

  constructor() {
    this.blank.needsUpdate = true;
  }

  /** Makes a layer the target, cleared, and returns its texture. */
  begin(renderer: WebGLRenderer, number: number, { z: width, w: height }: Vector4): Texture {
    const layer = this.#layers.get(number) ?? { target: Layers.#makeTarget(), mostPixels: 0 };
    this.#layers.set(number, layer);
    const { target } = layer;
    layer.mostPixels = Math.max(layer.mostPixels, width * height);
    target.setSize(Math.max(target.width, width), Math.max(target.height, height));
    target.viewport.set(0, 0, width, height);
    renderer.setRenderTarget(target);

    // `renderer.clear` would fill it with the host's clear colour.
    const gl = renderer.getContext() as WebGL2RenderingContext;
    renderer.state.buffers.color.setMask(true);
    renderer.state.buffers.depth.setMask(true);
    gl.clearBufferuiv(gl.COLOR, 0, NO_GROUP);
    renderer.clearDepth();
    return target.texture;
  }

  /** Frees the layers that have been unused, or far too large, since the last call. */
  freeIdle(): void {
    for (const [number, layer] of this.#layers) {
      if (layer.target.width * layer.target.height > 4 * layer.mostPixels) {
        layer.target.dispose();
        this.#layers.delete(number);
      }
      layer.mostPixels = 0;
    }
  }

  dispose(): void {
    for (const { target } of this.#layers.values()) target.dispose();
    this.blank.dispose();
  }

  static #makeTarget(): WebGLRenderTarget {
    const filters = { minFilter: NearestFilter, magFilter: NearestFilter };
    return new WebGLRenderTarget(1, 1, { format: RedIntegerFormat, type: UnsignedIntType, ...filters });
  }
}
