// Decides when a view is drawn: after a change, or while it moves; and only while it is on screen.

import { Display } from './display.js';
import type { Engine, Still, View } from './engine.js';
import type { Rehearsal } from './rehearsal.js';
import type { SnapshotOptions } from './types.js';

/** What a painter tells its element. */
interface Listener {
  onFrame(mainThreadMs: number): void;
  onError(error: unknown): void;
}

export class Painter {
  readonly engine: Engine;
  readonly #stage: HTMLElement;
  readonly #listener: Listener;
  readonly #display: Display;
  readonly #watching = new AbortController();
  #view: View;
  #widthCssPx: number;
  #heightCssPx: number;
  #isOnScreen = true;
  #isStale = false;
  #isOpening = false;
  #frameId = 0;
  /** When the last frame was drawn, if the view was moving then. */
  #movingSinceMs: number | undefined;

  /** Takes ownership of the view. */
  constructor(engine: Engine, view: View, stage: HTMLElement, rehearsal: Rehearsal | undefined, listener: Listener) {
    this.engine = engine;
    this.#view = view;
    this.#stage = stage;
    this.#listener = listener;
    this.#widthCssPx = stage.clientWidth;
    this.#heightCssPx = stage.clientHeight;
    this.#display = new Display(engine, stage, {
      still: (side) => this.#still(side),
      wake: () => this.#wake(),
      readyDevice: async () => rehearsal?.take(),
    });
    this.#watch();
  }

  get view(): View {
    return this.#view;
  }

  /** Takes ownership of a view of the same engine, and frees the last. */
  set view(view: View) {
    this.#view.free();
    this.#view = view;
  }

  /** Draws one frame as soon as it can, on screen or not. */
  async paintOnce(): Promise<void> {
    this.#isOpening = true;
    cancelAnimationFrame(this.#frameId);
    this.#frameId = 0;
    try {
      await this.#whenDrawn(() => this.#paint() || undefined);
    } finally {
      this.#isOpening = false;
    }
    this.resume();
  }

  /** Notes that the picture is out of date. */
  invalidate(): void {
    this.#isStale = true;
    this.resume();
  }

  /** Asks for a frame, if one is due. */
  resume(): void {
    const isMoving = !this.#isDisposed && this.#view.isMoving() && !this.#display.isCrowdedOut;
    if (this.#isDisposed || !this.#isOnScreen || !(this.#isStale || isMoving)) {
      this.#movingSinceMs = undefined;
    } else if (!this.#isOpening) {
      this.#frameId ||= requestAnimationFrame((nowMs) => this.#tick(nowMs));
    }
  }

  async snapshot({ width, height, pixelRatio, type, quality }: SnapshotOptions): Promise<Blob> {
    const ratio = pixelRatio ?? (width === undefined && height === undefined ? devicePixelRatio : 1);
    const aspect = this.#widthCssPx / this.#heightCssPx || 1;
    const heightPx = Math.round(height ?? (width === undefined ? this.#heightCssPx * ratio : width / aspect));
    const widthPx = Math.round(width ?? (height === undefined ? this.#widthCssPx * ratio : height * aspect));
    const still = (maxSidePx: number): Still => {
      if (!(ratio > 0 && ratio < Infinity)) throw new RangeError(`the pixel ratio cannot be ${ratio}`);
      if (![widthPx, heightPx].every((side) => side >= 1 && side <= maxSidePx)) {
        throw new RangeError(`the picture would be ${widthPx} x ${heightPx} px; a side is from 1 to ${maxSidePx}`);
      }
      return this.#view.still(widthPx, heightPx, ratio, false);
    };
    const blob = await this.#whenDrawn(() => {
      this.invalidate();
      const canvas = this.#display.draw(still);
      const encoded = canvas && new Promise<Blob | null>((done) => canvas.toBlob(done, type, quality));
      // In the same task, so that the page never shows the snapshot.
      this.#paint();
      return encoded;
    });
    if (!blob) throw new Error('the picture could not be made');
    return blob;
  }

  /** Frees the view and the device. */
  dispose(): void {
    this.#watching.abort();
    cancelAnimationFrame(this.#frameId);
    this.#display.dispose();
    this.#view.free();
  }

  get #isDisposed(): boolean {
    return this.#watching.signal.aborted;
  }

  /** Calls `draw` on an open display, and again for as long as it returns nothing because that was lost. */
  async #whenDrawn<T>(draw: () => T | undefined): Promise<T | undefined> {
    for (;;) {
      const result = await this.#display.whenOpen(draw);
      if (result !== undefined || this.#isDisposed) return result;
      await new Promise(requestAnimationFrame);
    }
  }

  #wake(): void {
    if (this.#display.isCrowdedOut) this.resume();
    else this.invalidate();
  }

  #tick(nowMs: number): void {
    this.#frameId = 0;
    const fail = (error: unknown): void => {
      if (!this.#isDisposed) this.#listener.onError(error);
    };
    if (this.#display.isOpen) {
      this.#view.advance((nowMs - (this.#movingSinceMs ?? nowMs)) / 1000);
      this.#movingSinceMs = nowMs;
      try {
        this.#paint();
      } catch (error) {
        fail(error);
      }
    } else if (this.#isStale || !this.#display.isCrowdedOut) {
      this.paintOnce().catch(fail);
    }
  }

  #paint(): boolean {
    const startMs = performance.now();
    const isDrawn = this.#display.draw() !== undefined;
    this.#isStale = !isDrawn;
    this.resume();
    if (isDrawn) this.#listener.onFrame(performance.now() - startMs);
    return isDrawn;
  }

  #still(maxSidePx: number): Still {
    const ratio = Math.min(devicePixelRatio, maxSidePx / Math.max(this.#widthCssPx, this.#heightCssPx));
    const pixels = (cssPx: number): number => Math.max(1, Math.round(cssPx * ratio));
    return this.#view.still(pixels(this.#widthCssPx), pixels(this.#heightCssPx), ratio, true);
  }

  #watch(): void {
    const { signal } = this.#watching;
    const sizes = new ResizeObserver((entries) => {
      const { width, height } = (entries.at(-1) as ResizeObserverEntry).contentRect;
      if (width === this.#widthCssPx && height === this.#heightCssPx) return;
      [this.#widthCssPx, this.#heightCssPx] = [width, height];
      this.invalidate();
    });
    const sightings = new IntersectionObserver((entries) => {
      this.#isOnScreen = entries.at(-1)?.isIntersecting ?? true;
      // One that was crowded out takes the place of one that has left the screen.
      this.#isStale ||= this.#isOnScreen && this.#display.isCrowdedOut && this.#view.isMoving();
      this.resume();
    });
    for (const observer of [sizes, sightings]) {
      observer.observe(this.#stage);
      signal.addEventListener('abort', () => observer.disconnect());
    }
    const watchPixelRatio = (): void => {
      const onChange = (): void => {
        this.invalidate();
        watchPixelRatio();
      };
      matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener('change', onChange, { once: true, signal });
    };
    watchPixelRatio();
  }
}
