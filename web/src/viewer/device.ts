// A new canvas, with a graphics device of its own.

import type { Engine, Screen } from './engine.js';

export interface Device {
  canvas: HTMLCanvasElement;
  screen: Screen;
  /** On WebGL2. */
  gl: WebGL2RenderingContext | null;
  /** Resolves when the device is lost or closed. */
  lost: Promise<unknown>;
  close(): void;
}

/** It is rejected if the browser gives no device. */
export async function openDevice(engine: Engine): Promise<Device> {
  const canvas = document.createElement('canvas');
  const screen = await engine.Screen.open(canvas);
  const gpu: GPUDevice | undefined = screen.device();
  const gl = gpu ? null : canvas.getContext('webgl2');
  const close = (): void => {
    try {
      screen.free();
    } catch {
      // After a trap, the screen is still borrowed and cannot be freed.
    }
    gpu?.destroy();
    gl?.getExtension('WEBGL_lose_context')?.loseContext();
  };
  const lost = gpu?.lost ?? new Promise<unknown>((done) => canvas.addEventListener('webglcontextlost', done));
  return { canvas, screen, gl, lost, close };
}
