// The plan's tables, and its off-screen layers. Both only grow between sweeps, so that cameras can take turns.

import {
  DataTexture,
  NearestFilter,
  RedIntegerFormat,
  RGBAIntegerFormat,
  RGIntegerFormat,
  type Texture,
  UnsignedIntType,
  type WebGLRenderer,
  WebGLRenderTarget,
} from 'three';
import type { Layer } from './plan.js';
import { type Engine, memory } from './wasm.js';

const TABLE_WIDTH = 1024;
const ZEROS = new Uint32Array(4);
/** Room to grow into. The whole texture is uploaded for each change, so there is not much. */
const SLACK = 1.25;
/** Layers grow by this much at a time, since some follow an object's size. */
const GROWTH_PX = 128;

/** One of the plan's tables. */
export class Table {
  readonly #engine: Engine;
  readonly #number: number;
  #texture: DataTexture | undefined;
  #version = 0;
  #address = 0;
  #mostRows = 0;

  constructor(engine: Engine, number: number) {
    this.#engine = engine;
    this.#number = number;
  }

  /** Makes the texture and the core's table one size. */
  fit(): void {
    const height = this.#texture?.image.height ?? 0;
    const [version = 0, rows = 0, address = 0] = this.#engine.table(this.#number, height);
    this.#mostRows = Math.max(this.#mostRows, rows);
    this.#address = address;
    if (height < rows) {
      this.dispose();
      this.#texture = new DataTexture(null, TABLE_WIDTH, Math.floor(rows * SLACK), RGBAIntegerFormat, UnsignedIntType);
      this.fit();
    } else if (this.#texture && (version !== this.#version || this.#texture.version === 0)) {
      this.#texture.needsUpdate = true;
      this.#version = version;
    }
  }

  /** It reads the core's memory, so nothing may call the core before it is uploaded. */
  texture(): DataTexture | undefined {
    const image = this.#texture?.image;
    if (image) image.data = new Uint32Array(memory().buffer, this.#address, 4 * TABLE_WIDTH * image.height);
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

interface Image {
  readonly target: WebGLRenderTarget;
  /** The most that it has needed since the last sweep. */
  mostPixels: number;
}

/** Integer images that the plan draws before the host's pass. */
export class Layers {
  /** Stands in for a layer or a table that has nothing. */
  readonly blank = new DataTexture(new Uint32Array(1), 1, 1, RedIntegerFormat, UnsignedIntType);
  readonly #images = new Map<number, Image>();

  constructor() {
    this.blank.needsUpdate = true;
  }

  /** Makes a layer the target, cleared, and returns its texture. */
  begin(renderer: WebGLRenderer, layer: Layer): Texture {
    const [number, , channels, hasDepth, width, height, left, bottom, right, top] = layer;
    const image = this.#images.get(number) ?? { target: Layers.#makeTarget(channels, hasDepth), mostPixels: 0 };
    this.#images.set(number, image);
    const { target } = image;
    const roomy = (side: number): number =>
      Math.min(Math.ceil(side / GROWTH_PX) * GROWTH_PX, renderer.capabilities.maxTextureSize);
    image.mostPixels = Math.max(image.mostPixels, roomy(width) * roomy(height));
    target.setSize(Math.max(target.width, roomy(width)), Math.max(target.height, roomy(height)));
    target.viewport.set(0, 0, width, height);
    target.scissor.set(left, bottom, right - left, top - bottom);
    target.scissorTest = true;
    renderer.setRenderTarget(target);

    // `renderer.clear` would fill it with the host's clear colour.
    const gl = renderer.getContext() as WebGL2RenderingContext;
    renderer.state.buffers.color.setMask(true);
    renderer.state.buffers.depth.setMask(true);
    gl.clearBufferuiv(gl.COLOR, 0, ZEROS);
    renderer.clearDepth();
    return target.texture;
  }

  /** Frees the layers that have been unused, or far too large, since the last call. */
  freeIdle(): void {
    for (const [number, image] of this.#images) {
      if (image.target.width * image.target.height > 4 * image.mostPixels) {
        image.target.dispose();
        this.#images.delete(number);
      }
      image.mostPixels = 0;
    }
  }

  dispose(): void {
    for (const { target } of this.#images.values()) target.dispose();
    this.blank.dispose();
  }

  static #makeTarget(channels: number, hasDepth: number): WebGLRenderTarget {
    return new WebGLRenderTarget(1, 1, {
      format: channels === 1 ? RedIntegerFormat : channels === 2 ? RGIntegerFormat : RGBAIntegerFormat,
      type: UnsignedIntType,
      depthBuffer: hasDepth > 0,
      minFilter: NearestFilter,
      magFilter: NearestFilter,
    });
  }
}
