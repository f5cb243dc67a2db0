// Turns a source into a view, with the smallest reader that can.

import { compile, type Engine, once, type View } from './engine.js';
import { decodeImage } from './images.js';
import { cannotLoad, type Source } from './source.js';
import { buffersOf, byteCountOf, loaderOf, supply } from './supply.js';
import type { Job, Outcome, Question, Reader } from './worker.js';
import { hire, release, workerUrl } from './workers.js';

// Bundlers find the files by these exact forms.
const MODULES = {
  formats: once(() => compile(new URL('./viewer-formats.wasm', import.meta.url))),
  codecs: once(() => compile(new URL('./viewer-codecs.wasm', import.meta.url))),
};

const isOtherFormat = (name: string): boolean => /\.(obj|stl|ply|3mf)([?#]|$)/i.test(name);

/**
 * Reads a model. Its name only hints at the reader: one that lacks a feature says which.
 *
 * The reader that `src` calls for is downloaded and started while the model arrives.
 */
export async function read(
  src: string,
  arriving: Promise<Source>,
  starting: Promise<Engine>,
  signal: AbortSignal,
): Promise<View> {
  for (let feature = isOtherFormat(src) ? 'other-formats' : 'gltf'; ; ) {
    const reader = feature === 'other-formats' ? 'formats' : 'codecs';
    const outcome = await (feature === 'gltf'
      ? readHere(await arriving, await starting, signal)
      : readInWorker(reader, arriving, signal));
    if ('view' in outcome) return outcome.view;
    const source = await arriving;
    if ('error' in outcome) throw outcome.isCrash ? crashed(source, outcome.error) : new Error(outcome.error);
    if ('scene' in outcome) {
      const { Loader, View } = await starting;
      const view = View.unpack(loaderOf(Loader, source.name, outcome.scene));
      if (view) return view;
      throw cannotLoad(source.name, "inkhull's own files do not match", 'serve all of them from one release');
    }
    if (feature === 'other-formats' && outcome.missingFeature !== 'gltf') {
      throw cannotLoad(source.name, `only glTF files may use ${outcome.missingFeature} here`, 'export it as a .glb');
    }
    [feature, source.model] = [outcome.missingFeature, outcome.model];
    signal.throwIfAborted();
  }
}

function crashed({ name }: Source, cause: string): Error {
  return cannotLoad(name, `the reader stopped (${cause})`, 'the model may be too large for this browser');
}

async function readHere(source: Source, engine: Engine, signal: AbortSignal): Promise<Outcome | { view: View }> {
  signal.throwIfAborted();
  const loader = loaderOf(engine.Loader, source.name, source.model);
  try {
    const missingFeature = await supply(loader, { sideFile: source.sideFile, decodeImage });
    if (!missingFeature) return { view: engine.View.of(loader) as View };
    loader.free();
    return { missingFeature, model: source.model };
  } catch (error) {
    // After a trap, the loader is still borrowed and cannot be freed.
    const isCrash = error instanceof WebAssembly.RuntimeError;
    if (!isCrash) loader.free();
    return { error: (error as Error).message, isCrash };
  }
}

async function readInWorker(reader: Reader, arriving: Promise<Source>, signal: AbortSignal): Promise<Outcome> {
  const worker = hire();
  let fileBytes = 0;
  const outcome = await new Promise<Outcome>((resolve, reject) => {
    worker.onerror = () => reject(new Error(`cannot start ${workerUrl()}\nserve it beside viewer.js`));
    signal.addEventListener('abort', () => reject(signal.reason));
    worker.onmessage = async ({ data, ports: [port] }: MessageEvent<Outcome | Question>) => {
      if ('path' in data) return port?.postMessage(await (await arriving).sideFile(data.path));
      if (!('image' in data)) return resolve(data);
      const pixels = await decodeImage(data.image).catch(() => undefined);
      port?.postMessage(pixels, pixels ? [pixels.rgba.buffer] : []);
    };
    const start = ([module, { name, model }]: [WebAssembly.Module, Source]): void => {
      fileBytes = byteCountOf(model);
      worker.postMessage({ reader, module, name, model } satisfies Job, buffersOf(model));
    };
    Promise.all([MODULES[reader](), arriving]).then(start).catch(reject);
  }).catch((error) => {
    worker.terminate();
    throw error;
  });
  release(worker, 'scene' in outcome ? fileBytes + byteCountOf(outcome.scene) : Infinity);
  return outcome;
}
