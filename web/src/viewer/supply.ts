// Runs a loader to its end, on the main thread or in the worker.

import type { Loader } from '../../generated/viewer-formats.js';
import type { Pixels } from './images.js';
import type { Chunks } from './source.js';

/** What a loader asks of the page. */
export interface Supplier {
  sideFile(path: string): Promise<Blob | undefined>;
  decodeImage(file: Uint8Array): Promise<Pixels | undefined>;
}

/** A loader of any of the wasm files, which holds a model's bytes. */
export function loaderOf<T extends Pick<Loader, 'append'>>(
  Type: new (name: string, byteCount: number) => T,
  name: string,
  model: Chunks,
): T {
  const loader = new Type(name, byteCountOf(model));
  for (const chunk of model) loader.append(chunk);
  return loader;
}

export const byteCountOf = (chunks: Chunks): number => chunks.reduce((sum, chunk) => sum + chunk.length, 0);

/** What to transfer with chunks. */
export const buffersOf = (model: Chunks): ArrayBuffer[] => [...new Set(model.map(({ buffer }) => buffer))];

export const bytesOf = async (blob: Blob): Promise<Uint8Array> => new Uint8Array(await blob.arrayBuffer());

/** Gives a loader what it wants until it has its scene. Returns the feature that it lacks, if it cannot go on. */
export async function supply(loader: Omit<Loader, 'pack'>, supplier: Supplier): Promise<string | undefined> {
  const supplyFile = async (path: string): Promise<void> => {
    const file = await supplier.sideFile(path);
    loader.supplyFile(path, file && (await bytesOf(file)));
  };
  const supplyImage = async (index: number, file: Uint8Array): Promise<void> => {
    const pixels = await supplier.decodeImage(file);
    loader.supplyImage(index, pixels?.widthPx ?? 0, pixels?.rgba ?? new Uint8Array());
  };
  let imageCount = 0;
  while (!loader.attempt() && !loader.missingFeature()) {
    const jobs = loader.wantedFiles().map(supplyFile);
    for (let file = loader.wantedImage(imageCount); file; file = loader.wantedImage(imageCount)) {
      jobs.push(supplyImage(imageCount++, file));
    }
    await Promise.all(jobs);
  }
  return loader.missingFeature();
}
