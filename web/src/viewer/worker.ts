// Reads models, one at a time, with the readers that load on demand. Only ending the worker frees what that took.

import * as codecs from '../../generated/viewer-codecs.js';
import * as formats from '../../generated/viewer-formats.js';
import type { Chunks } from './source.js';
import { buffersOf, loaderOf, type Supplier, supply } from './supply.js';

export type Reader = 'codecs' | 'formats';

export interface Job {
  reader: Reader;
  module: WebAssembly.Module;
  name: string;
  model: Chunks;
}

/** How a job ends. */
export type Outcome =
  { scene: Chunks } | { missingFeature: string; model: Chunks } | { error: string; isCrash: boolean };

/** It comes with a port for the answer. */
export type Question = { path: string } | { image: Uint8Array };

function ask<T>(question: Question): Promise<T> {
  const { port1, port2 } = new MessageChannel();
  postMessage(question, { transfer: [port2] });
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
  });
}

const page: Supplier = { sideFile: (path) => ask({ path }), decodeImage: (image) => ask({ image }) };

async function read({ reader, module, name, model }: Job): Promise<Outcome> {
  try {
    const wasm = { codecs, formats }[reader];
    await wasm.default({ module_or_path: module });
    const loader = loaderOf(wasm.Loader, name, model);
    const missingFeature = await supply(loader, page);
    const scene: Chunks = [];
    if (!missingFeature) loader.pack({ copy: (bytes) => scene.push(bytes.slice()) });
    loader.free();
    return missingFeature ? { missingFeature, model } : { scene };
  } catch (error) {
    return { error: (error as Error).message, isCrash: (error as Error).name !== 'Error' };
  }
}

self.onmessage = async ({ data }: MessageEvent<Job>): Promise<void> => {
  const outcome = await read(data);
  postMessage(outcome, {
    transfer: buffersOf('scene' in outcome ? outcome.scene : 'model' in outcome ? outcome.model : []),
  });
};
