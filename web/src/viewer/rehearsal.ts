// Opens a device while a model is still on its way, and has it compile its shaders by drawing a tiny model unseen.

import { type Device, openDevice } from './device.js';
import type { Engine } from './engine.js';
import { loaderOf } from './supply.js';

const SIDE_PX = 16;
/** It is drawn as OBJ, STL and PLY files most often are: a solid, with no material. */
const TETRAHEDRON = JSON.stringify({
  asset: { version: '2.0' },
  meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
  accessors: [
    { bufferView: 0, componentType: 5126, type: 'VEC3', count: 4 },
    { bufferView: 0, byteOffset: 48, componentType: 5121, type: 'SCALAR', count: 12 },
  ],
  bufferViews: [{ byteLength: 60 }],
  buffers: [{ uri: 'data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/AAIBAAEDAAMCAQID' }],
});

/** One at a time: a page has few contexts, and the browser keeps compiled shaders for the others. */
let isUnderWay = false;

export class Rehearsal {
  #device: Promise<Device | undefined> | undefined;

  /** `attributes` are the element's, each name followed by its value. */
  constructor(starting: Promise<Engine>, attributes: string[]) {
    if (isUnderWay) return;
    isUnderWay = true;
    // Whatever fails here fails again for the model, and is reported then.
    this.#device = starting.then((engine) => this.#rehearse(engine, attributes)).catch(() => undefined);
  }

  /** Hands the device over, the first time, if there is one. */
  async take(): Promise<Device | undefined> {
    const device = this.#device;
    this.#device = undefined;
    return device?.finally(() => {
      isUnderWay = false;
    });
  }

  /** Closes the device, unless it has been taken. */
  async end(): Promise<void> {
    (await this.take())?.close();
  }

  async #rehearse(engine: Engine, attributes: string[]): Promise<Device> {
    const device = await openDevice(engine);
    if (!this.#device) return device;
    const loader = loaderOf(engine.Loader, '', [new TextEncoder().encode(TETRAHEDRON)]);
    loader.attempt();
    const view = engine.View.of(loader);
    try {
      view?.configure(attributes, false, false);
      if (view) device.screen.show(view.still(SIDE_PX, SIDE_PX, 1, false));
      device.gl?.flush();
      return device;
    } catch (error) {
      device.close();
      throw error;
    } finally {
      view?.free();
    }
  }
}
