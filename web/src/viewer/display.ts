// An element's canvas and device, which are opened when needed and can be lost or given up.
//
// A browser allows about 16 contexts, and takes the oldest away for each further one. So only so many displays are
// open at once: the one that has gone longest without drawing keeps a copy of its picture, and closes.

import { type Device, openDevice } from './device.js';
import type { Engine, Still } from './engine.js';

const MAX_OPEN = 10;
/** More losses than this, with no quiet time between them, will not stop. */
const MAX_LOSSES = 5;
const QUIET_MS = 10_000;
const BACKOFF_MS = 200;

/** What a display needs from its element. */
export interface Subject {
  /** The frame as it is now, no longer than this on either side. */
  still(maxSidePx: number): Still;
  /** Asks for a frame. */
  wake(): void;
  /** A device that was opened ahead of time, if there is one. */
  readyDevice(): Promise<Device | undefined>;
}

/** The least recently drawn first. */
const opened = new Set<Display>();
const frozen = new Set<Display>();
let queue: Promise<unknown> = Promise.resolve();

export class Display {
  readonly #engine: Engine;
  readonly #stage: HTMLElement;
  readonly #subject: Subject;
  #live: Device | undefined;
  #isDisposed = false;
  #lossCount = 0;
  #lastLossMs = 0;

  constructor(engine: Engine, stage: HTMLElement, subject: Subject) {
    this.#engine = engine;
    this.#stage = stage;
    this.#subject = subject;
  }

  /** Whether it can draw at once. */
  get isOpen(): boolean {
    return this.#live !== undefined;
  }

  /** Whether it was closed to make room, and there is still none. */
  get isCrowdedOut(): boolean {
    return frozen.has(this) && opened.size >= MAX_OPEN;
  }

  /** Opens the display if it is closed, and calls `draw` before another can close it; unless it is disposed of. */
  whenOpen<T>(draw: () => T): Promise<T | undefined> {
    const done = queue.then(async () => {
      while (!this.#live && !this.#isDisposed) await this.#open();
      // Wrapped, so that the queue does not wait for a promise.
      return this.#isDisposed ? [] : [draw()];
    });
    queue = done.catch(() => undefined);
    return done.then(([result]) => result);
  }

  /** Draws a frame, and returns the canvas, which holds it until the task ends; `undefined` to try again. */
  draw(still: Subject['still'] = this.#subject.still): HTMLCanvasElement | undefined {
    if (!this.#live) return undefined;
    const { canvas, screen, gl } = this.#live;
    opened.delete(this);
    opened.add(this);
    try {
      if (!gl?.isContextLost() && screen.show(still(screen.maxSidePx()))) return canvas;
    } catch (error) {
      if (!gl?.isContextLost()) throw error;
    }
    if (gl?.isContextLost()) this.#lose(canvas);
    return undefined;
  }

  /** Frees the device and removes the picture, for good. */
  dispose(): void {
    this.#isDisposed = true;
    frozen.delete(this);
    this.#close();
    this.#stage.replaceChildren();
    for (const display of frozen) display.#subject.wake();
  }

  async #open(): Promise<void> {
    if (performance.now() - this.#lastLossMs > QUIET_MS) this.#lossCount = 0;
    if (this.#lossCount > MAX_LOSSES) throw new Error('the graphics device keeps failing\ntry a smaller model');
    if (this.#lossCount > 1) await new Promise((wake) => setTimeout(wake, this.#lossCount * BACKOFF_MS));
    const [oldest] = opened;
    if (oldest && opened.size >= MAX_OPEN) oldest.#freeze();

    let device: Device;
    try {
      device = (await this.#subject.readyDevice()) ?? (await openDevice(this.#engine));
    } catch (cause) {
      // After a reset, a browser has no device to give for a moment.
      if (this.#lossCount > 0) return this.#countLoss();
      const help = 'turn on hardware acceleration in its settings, or use a newer browser';
      throw new Error(`this browser gives no WebGL2 or WebGPU to draw with\n${help}`, { cause });
    }
    const { canvas, lost } = device;
    this.#live = device;
    if (this.#isDisposed) return this.#close();
    lost.then(() => this.#lose(canvas));
    frozen.delete(this);
    opened.add(this);
    this.#stage.replaceChildren(canvas);
  }

  /** The next frame opens a new canvas, which is quicker and surer than waiting for this one to be restored. */
  #lose(canvas: HTMLCanvasElement): void {
    if (this.#live?.canvas !== canvas) return;
    this.#close();
    canvas.remove();
    this.#countLoss();
    this.#subject.wake();
  }

  #countLoss(): void {
    this.#lossCount++;
    this.#lastLossMs = performance.now();
  }

  #freeze(): void {
    try {
      const canvas = this.draw();
      if (!canvas) return;
      const copy = Object.assign(document.createElement('canvas'), { width: canvas.width, height: canvas.height });
      copy.getContext('2d', { willReadFrequently: true })?.drawImage(canvas, 0, 0);
      canvas.replaceWith(copy);
    } catch {
      // Its own element reports this, when it next draws.
      this.#subject.wake();
    } finally {
      this.#close();
      frozen.add(this);
    }
  }

  #close(): void {
    const live = this.#live;
    this.#live = undefined;
    opened.delete(this);
    live?.close();
  }
}
