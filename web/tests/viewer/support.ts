// A page with the element on it, models to give it, and pictures from the command line to compare it with.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import type { InkhullViewer } from '../../src/viewer/index.js';
import { expect, Picture, webDir } from '../harness/index.js';

export const BACKENDS = ['webgl', 'webgpu'] as const;
export const TUGBOAT = '/site/samples/tugboat.glb';
export const STILL_LIFE = '/site/samples/still-life.glb';
export const [WIDTH_PX, HEIGHT_PX] = [240, 180];

export type Attributes = Record<string, string>;

declare global {
  interface Window {
    /** Each graphics context or device that the page has made. */
    devices: { isLost: boolean; lose(): void }[];
    /** How many draw calls the page has made. */
    drawCount: number;
    /** Adds an element, and resolves to it once it has fired `load` or `error`. */
    addViewer(attributes: Attributes): Promise<InkhullViewer>;
    /** Resolves to `'load'`, or to the message of an `error`. */
    outcome(viewer: InkhullViewer): Promise<string>;
  }
}

/** Watches the browser's own graphics interfaces, so that tests need not trust the element's account. */
function spy(): void {
  Object.assign(window, { devices: [], drawCount: 0 });
  const after = (prototype: object | undefined, name: string, watch: (result: never) => unknown): void => {
    if (!prototype) return;
    const original = Reflect.get(prototype, name);
    Reflect.set(prototype, name, function (this: unknown, ...args: unknown[]) {
      const result = original.apply(this, args);
      watch(result as never);
      return result;
    });
  };
  const seen = new WeakSet<object>();
  after(HTMLCanvasElement.prototype, 'getContext', (gl: unknown) => {
    if (!(gl instanceof WebGL2RenderingContext) || seen.has(gl)) return;
    seen.add(gl);
    const lose = (): void => gl.getExtension('WEBGL_lose_context')?.loseContext();
    window.devices.push(Object.defineProperty({ isLost: false, lose }, 'isLost', { get: () => gl.isContextLost() }));
  });
  after(globalThis.GPUAdapter?.prototype, 'requestDevice', async (opening: Promise<GPUDevice>) => {
    const device = await opening;
    const entry = { isLost: false, lose: () => device.destroy() };
    window.devices.push(entry);
    entry.isLost = Boolean(await device.lost);
  });
  after(WebGL2RenderingContext.prototype, 'drawElementsInstanced', () => window.drawCount++);
  after(globalThis.GPURenderPassEncoder?.prototype, 'drawIndexed', () => window.drawCount++);

  window.outcome = (viewer) =>
    new Promise((done) => {
      viewer.addEventListener('load', () => done('load'), { once: true });
      viewer.addEventListener('error', ({ message }) => done(message), { once: true });
    });
  window.addViewer = async (attributes) => {
    const viewer = document.createElement('inkhull-viewer');
    for (const [name, value] of Object.entries(attributes)) viewer.setAttribute(name, value);
    document.body.append(viewer);
    await window.outcome(viewer);
    return viewer;
  };
}

/** Opens a white page that has the element's script and no element. */
export async function openPage(page: Page, script = '/dist/viewer.js'): Promise<void> {
  await page.addInitScript(spy);
  await page.goto('/blank');
  const content = `body { margin: 0; background: white } inkhull-viewer { width: ${WIDTH_PX}px; height: ${HEIGHT_PX}px }`;
  await page.addStyleTag({ content });
  await page.addScriptTag({ type: 'module', url: script });
}

/** Opens a page with one element, which has loaded its model. */
export async function openViewer(page: Page, attributes: Attributes): Promise<Locator> {
  await openPage(page);
  const shown = await page.evaluate(async (attributes) => {
    const viewer = await window.addViewer(attributes);
    return viewer.loaded ? viewer.activeBackend : viewer.shadowRoot?.textContent;
  }, attributes);
  expect(shown).toBe(attributes.backend ?? 'webgpu');
  return page.locator('inkhull-viewer');
}

/** Sets attributes, or removes those that are `null`. */
export function set(viewer: Locator, attributes: Record<string, string | null>): Promise<void> {
  return viewer.evaluate((element, attributes) => {
    for (const [name, value] of Object.entries(attributes)) {
      if (value === null) element.removeAttribute(name);
      else element.setAttribute(name, value);
    }
  }, attributes);
}

/** Sets `src`, and returns `'load'` or the error's message. */
export function load(viewer: Locator, src: string): Promise<string> {
  return viewer.evaluate((element: InkhullViewer, src) => window.outcome(Object.assign(element, { src })), src);
}

/** Waits for this many animation frames. */
export function frames(page: Page, count: number): Promise<void> {
  return page.evaluate(async (count) => {
    for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
  }, count);
}

/** Answers for these paths under /models/, and with 404 for any other there. Returns the paths that are asked for. */
export async function serve(page: Page, files: Record<string, string | Buffer>): Promise<string[]> {
  const asked: string[] = [];
  await page.route('**/models/**', (route) => {
    const path = decodeURIComponent(new URL(route.request().url()).pathname).replace('/models/', '');
    asked.push(path);
    return route.fulfill(path in files ? { body: files[path] } : { status: 404 });
  });
  return asked;
}

/** The `inkhull` command, as `cargo xtask test` builds it. */
export const cli: string = resolve(webDir, '..', process.env.CARGO_TARGET_DIR ?? 'target', 'debug/inkhull');

/** Runs `use` in a folder that has these files, and removes it. */
export function inFolder<T>(files: Record<string, string | Buffer>, use: (folder: string) => T): T {
  const folder = mkdtempSync(join(tmpdir(), 'inkhull-'));
  try {
    for (const [name, contents] of Object.entries(files)) writeFileSync(join(folder, name), contents);
    return use(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** What the command line draws, on white unless told otherwise. The model is under web/, or one of `files`. */
export function native(
  model: string,
  attributes: Attributes = {},
  files: Record<string, string | Buffer> = {},
): Picture {
  const all = { size: `${WIDTH_PX}x${HEIGHT_PX}`, background: 'white', ...attributes };
  const flags = Object.entries(all).map(([name, value]) => (value ? `--${name}=${value}` : `--${name}`));
  return inFolder(files, (cwd) => {
    execFileSync(cli, ['render', model in files ? model : join(webDir, model), '-o', 'native.png', ...flags], { cwd });
    return Picture.fromPng(readFileSync(join(cwd, 'native.png')));
  });
}

/**
 * The share of pixels that differ by more than one of their four samples can explain (64 of 255), plus a 25th of the
 * share that differs by more than 8. Rasterisers round vertices differently, which flips single samples along edges.
 */
export function difference(picture: Picture, other: Picture): number {
  return (picture.countDifferent(other, 64) + picture.countDifferent(other, 8) / 25) / (picture.width * picture.height);
}

/** The greatest `difference` between pictures that match. */
export const TOLERANCE = 0.003;

/** Waits until the element shows a picture. */
export async function expectShows(viewer: Locator, expected: Picture): Promise<void> {
  await expect.poll(async () => difference(await Picture.screenshot(viewer), expected)).toBeLessThan(TOLERANCE);
}

/** A PNG file of four squares, of which the last has a colour but no alpha. */
export function chequer(): Buffer {
  const colors = [
    [255, 0, 0, 255],
    [0, 160, 0, 255],
    [0, 0, 255, 128],
    [255, 200, 0, 0],
  ];
  const texels = Array.from({ length: 64 }, (_, index) => colors[(index >> 5) * 2 + ((index >> 2) & 1)] ?? []);
  return new Picture(8, 8, Uint8Array.from(texels.flat())).toPng();
}

/** A textured square, as OBJ, with names that need escaping in a URL. */
export const OBJ_FILES: Record<string, string | Buffer> = {
  'card.obj':
    'mtllib my card.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n',
  'my card.mtl': 'newmtl m\nKd 1 1 1\nmap_Kd 50% ❤.png\n',
  '50% ❤.png': chequer(),
};

/** The same square as glTF, whose opaque material shows the colour under the texture's alpha. */
export function gltfFiles(extra: object = {}, imageUri = 'card.png'): Record<string, string | Buffer> {
  const floats = Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 1, 1, 1, 0, 0, 1, 0);
  const document = {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, mode: 5, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    textures: [{ source: 0 }],
    images: [{ uri: imageUri }],
    accessors: [
      { bufferView: 0, componentType: 5126, type: 'VEC3', count: 4 },
      { bufferView: 0, byteOffset: 48, componentType: 5126, type: 'VEC2', count: 4 },
    ],
    bufferViews: [{ buffer: 0, byteLength: 80 }],
    buffers: [{ uri: 'card.bin', byteLength: 80 }],
    ...extra,
  };
  return { 'card.gltf': JSON.stringify(document), 'card.bin': Buffer.from(floats.buffer), 'card.png': chequer() };
}
