import type { Locator, Page } from '@playwright/test';
import { PNG } from 'pngjs';

/** A pixel's red, green, blue and alpha, each from 0 to 255. */
export type Rgba = [number, number, number, number];

/** Pixels to measure, with the top row first. */
export class Picture {
  constructor(
    readonly width: number,
    readonly height: number,
    readonly data: Uint8Array,
  ) {}

  /** Decodes a PNG file. */
  static fromPng(png: Buffer): Picture {
    const { width, height, data } = PNG.sync.read(png);
    return new Picture(width, height, data);
  }

  /** What the browser shows, after compositing. */
  static async screenshot(of: Page | Locator): Promise<Picture> {
    return Picture.fromPng(await of.screenshot());
  }

  /** The pixel in column `x` and row `y`. */
  at(x: number, y: number): Rgba {
    const start = (y * this.width + x) * 4;
    return [...this.data.subarray(start, start + 4)] as Rgba;
  }

  /** The sum of a measure over every pixel; `true` counts as 1. */
  sum(measure: (pixel: Rgba, x: number, y: number) => number | boolean): number {
    let total = 0;
    for (let y = 0; y < this.height; y++) {
      for (let x = 0; x < this.width; x++) total += Number(measure(this.at(x, y), x, y));
    }
    return total;
  }

  /** How many pixels differ from the other picture's by more than `tolerance` in some channel. */
  countDifferent(other: Picture, tolerance = 0): number {
    if (other.width !== this.width || other.height !== this.height) throw new Error('the pictures differ in size');
    return this.sum((pixel, x, y) => other.at(x, y).some((value, i) => Math.abs(value - (pixel[i] ?? 0)) > tolerance));
  }

  /** Encodes a PNG file, to look at. */
  toPng(): Buffer {
    const png = new PNG({ width: this.width, height: this.height });
    png.data.set(this.data);
    return PNG.sync.write(png);
  }
}
