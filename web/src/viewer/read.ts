// Turns a source into a view, with the smallest reader that can.

import { compile, type Engine, once, type View } from './engine.js';
import { decodeImage } from './images.js';
import { cannotLoad, type Source } from './source.js';
import { bytesOf, supply } from './supply.js';
import type { Job, Outcome, Question } from './worker.js';

// Bundlers find the files by these exact forms.
const workerUrl = (): URL => new URL('./viewer-worker.js', import.meta.url);
const MODULES = {
  formats: once(() => compile(new URL('./viewer-formats.wasm', import.meta.url))),
  codecs: once(() => compile(new URL('./viewer-codecs.wasm', import.meta.url))),
};

const isOtherFormat = (name: string): boolean => /\.(obj|stl|ply|3mf)([?#]|$)/i.test(name);

/** Starts to download the reader that a model's name calls for, so that it arrives with the model. */
export function prefetchReader(src: string): void {
  if (isOtherFormat(src)) MODULES.formats();
}

/** Reads a model. The name only hints at the reader: one that lacks a feature says which. */
export async function read(source: Source, starting: Promise<Engine>, signal: AbortSignal): Promise<View> {
  let feature = isOtherFormat(source.name) ? 'other-formats' : 'gltf';
  for (;;) {
    signal.throwIfAborted();
    const reader = feature === 'other-formats' ? 'formats' : 'codecs';
    const outcome = await (feature === 'gltf'
      ? readHere(source, await starting)
      : readInWorker(reader, source, signal));
    if ('view' in outcome) return outcome.view;
    if ('error' in outcome) throw outcome.isCrash ? crashed(source, outcome.error) : new Error(outcome.error);
    if ('scene' in outcome) {
      const view = (await starting).View.unpack(outcome.scene);
      if (view) return view;
      throw cannotLoad(source.name, "inkhull's own files do not match", 'serve all of them from one release');
    }
    if (feature === 'other-formats' && outcome.missingFeature !== 'gltf') {
      throw cannotLoad(source.name, `only glTF files may use ${outcome.missingFeature} here`, 'export it as a .glb');
    }
    feature = outcome.missingFeature;
  }
}

function crashed({ name }: Source, cause: string): Error {
  return cannotLoad(name, `the reader stopped (${cause})`, 'the model may be too large for this browser');
}

async function readHere(source: Source, engine: Engine): Promise<Outcome | { view: View }> {
  const loader = new engine.Loader(source.name, await bytesOf(source.model));
  try {
    const missingFeature = await supply(loader, { sideFile: source.sideFile, decodeImage });
    if (!missingFeature) return { view: engine.View.of(loader) as View };
    loader.free();
    return { missingFeature };
  } catch (error) {
    // After a trap, the loader is still borrowed and cannot be freed.
    const isCrash = error instanceof WebAssembly.RuntimeError;
    if (!isCrash) loader.free();
    return { error: (error as Error).message, isCrash };
  }
}

async function readInWorker(reader: Job['reader'], source: Source, signal: AbortSignal): Promise<Outcome> {
  // A worker must have the page's origin, but may import from a CDN.
  const url = workerUrl();
  const relay = URL.createObjectURL(new Blob([`import ${JSON.stringify(url)}`], { type: 'text/javascript' }));
  const worker = new Worker(url.origin === location.origin ? url : relay, { type: 'module' });
  try {
    return await new Promise((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason));
      worker.onerror = () => reject(new Error(`cannot start ${url}\nserve it beside viewer.js`));
      worker.onmessage = async ({ data, ports: [port] }: MessageEvent<Outcome | Question>) => {
        if ('path' in data) return port?.postMessage(await source.sideFile(data.path));
        if (!('image' in data)) return resolve(data);
        const pixels = await decodeImage(data.image).catch(() => undefined);
        port?.postMessage(pixels, pixels ? [pixels.rgba.buffer] : []);
      };
      const { name, model } = source;
      MODULES[reader]().then((module) => worker.postMessage({ reader, module, name, model } satisfies Job), reject);
    });
  } finally {
    worker.terminate();
    URL.revokeObjectURL(relay);
  }
}
