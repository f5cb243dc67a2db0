import { execSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import type { InkhullViewer } from '../../src/viewer/index.js';
import { expect, Picture, test, webDir } from '../harness/index.js';
import { BACKENDS, chequer, cli, difference, gltfFiles, inFolder, OBJ_FILES, TOLERANCE, TUGBOAT } from './support.js';

test.use({ viewport: { width: 900, height: 520 } });

async function loaded(page: Page, src: RegExp): Promise<Locator> {
  const viewers = page.locator('inkhull-viewer');
  await expect(viewers.first()).toHaveAttribute('src', src);
  await page.waitForFunction(() => [...document.querySelectorAll('inkhull-viewer')].every((viewer) => viewer.loaded));
  return viewers.first();
}

/** Opens the playground, standing still. */
async function open(page: Page): Promise<Locator> {
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await page.goto('/site/');
  return loaded(page, /tugboat/);
}

/** Drops real files or folders, as from a file manager. */
async function drop(page: Page, paths: string[]): Promise<void> {
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: paths, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await browser.send('Input.dispatchDragEvent', { type, x: 200, y: 250, data });
  }
}

function write(files: Record<string, string | Buffer>): string[] {
  return Object.entries(files).map(([name, contents]) => {
    const path = test.info().outputPath(name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, contents);
    return path;
  });
}

const count = async (viewer: Locator, test: (r: number, g: number, b: number) => boolean): Promise<number> =>
  (await Picture.screenshot(viewer)).sum(([r, g, b]) => test(r, g, b));

test('it opens on the sample, spinning, with a control for every style field', async ({ page }) => {
  await page.goto('/site/');
  const viewer = await loaded(page, /tugboat/);
  await expect.poll(() => viewer.evaluate((element: InkhullViewer) => element.orbit.azimuthDeg)).toBeLessThan(0);
  await page.getByLabel('Spin').uncheck();
  await expect(page.locator('#stats')).toHaveText(/triangles.*WebGPU.*\d ms/);
  const fields: string[] = await page.evaluate(
    async (glue) => (await import(glue)).styleFields(),
    '/site/dist/viewer-webgpu.js',
  );
  expect(fields).toContain('width');
  for (const field of fields) await expect(page.locator(`[data-attribute="${field}"]`), field).toHaveCount(1);
  const link = await page.getByRole('link', { name: 'three.js examples' }).getAttribute('href');
  expect(await (await page.request.get(`/site/${link}`)).text()).toContain('inkhull/three');
});

test('one click gives the article’s demo, in either draw order', async ({ page }) => {
  await open(page);
  await page.getByLabel('Article demo').check();
  const viewer = await loaded(page, /watering-can/);
  const green = (): Promise<number> => count(viewer, (r, g, b) => r === 0 && g === 255 && b === 0);
  expect(await count(viewer, (r, g, b) => r + g + b === 0)).toBeGreaterThan(50_000);
  expect(await count(viewer, (r, g, b) => r > 60 && Math.abs(r - g) + Math.abs(g - b) < 40)).toBeGreaterThan(10_000);
  const haloPx = await green();
  expect(haloPx).toBeGreaterThan(3000);
  await page.getByLabel('Back faces only').check();
  await expect(viewer).toHaveAttribute('method', 'hull');
  await expect.poll(green).toBeGreaterThan(haloPx);

  await viewer.press('+');
  await page.getByLabel('Command line').check();
  await expect(page.locator('#code')).toContainText('--eye');
  await expect(page.locator('#code')).not.toContainText('--padding');
});

test('methods side by side share a camera and a clip, and hull draws lines that halo does not', async ({ page }) => {
  await open(page);
  await page.getByLabel('Overlapping').check();
  await loaded(page, /still-life/);
  const [hull, halo] = ['hull', 'halo'].map((method) => page.locator(`[method=${method}]`)) as [Locator, Locator];
  const ink = (viewer: Locator): Promise<number> => count(viewer, (r, g, b) => r + g + b < 30);
  expect(await ink(hull)).toBeGreaterThan(1.15 * (await ink(halo)));

  await halo.press('ArrowLeft');
  await page.getByLabel('Time in the clip').fill('0.5');
  const state = (viewer: Locator) =>
    viewer.evaluate((it: InkhullViewer) => [Math.round(it.orbit.azimuthDeg), it.clip, it.currentTime]);
  await expect.poll(() => state(hull)).toEqual([15, 'Bounce', 0.5]);
  await page.getByLabel('Play').check();
  await expect.poll(async () => (await state(hull))[2]).not.toBe(0.5);
});

for (const backend of BACKENDS) {
  test(`dropped files and folders are shown on ${backend}, and nothing is sent`, async ({ page }) => {
    await open(page);
    await page.getByLabel(backend, { exact: true }).check();
    const sent: string[] = [];
    page.on('request', (request) => sent.push(`${request.method()} ${new URL(request.url()).pathname}`));
    const blue = (viewer: Locator): Promise<number> => count(viewer, (r, g, b) => b > 150 && b > r + g);

    await drop(page, write({ ...gltfFiles() }));
    expect(await blue(await loaded(page, /^card.gltf/))).toBeGreaterThan(3000);
    write({
      'kit/mesh/card.obj': OBJ_FILES['card.obj'] ?? '',
      'kit/mesh/MY CARD.mtl': 'newmtl m\nmap_Kd C:\\art\\a.png',
      'kit/textures/a.png': chequer(),
    });
    await drop(page, [test.info().outputPath('kit')]);
    const viewer = await loaded(page, /^kit\/mesh\/card.obj/);
    expect(await count(viewer, (r, g, b) => r > 150 && r > 2 * (g + b))).toBeGreaterThan(3000);
    expect(await viewer.evaluate((element: InkhullViewer) => element.activeBackend)).toBe(backend);
    expect(sent.filter((request) => !/^GET \/site\/dist\/[\w-]+\.(js|wasm)$/.test(request))).toEqual([]);
  });
}

test('a drop lands, even if the picture under it is replaced at that moment', async ({ page }) => {
  await (await open(page)).evaluate(({ shadowRoot }) => {
    const replace = (): void => shadowRoot?.querySelector('canvas')?.replaceWith(document.createElement('canvas'));
    for (const type of ['dragenter', 'dragover']) addEventListener(type, replace);
  });
  await drop(page, write({ ...gltfFiles() }));
  await loaded(page, /^card.gltf/);
});

test('names from a model stay text', async ({ page }) => {
  const markup = '<img src=x onerror=alert(1)>';
  await open(page);
  const animations = [{ name: markup, channels: [], samplers: [] }];
  const { 'card.gltf': model = '', ...beside } = gltfFiles({ animations }, `${markup}.png`);
  await drop(page, write({ [`${markup}.gltf`]: model, [`${markup}.stl`]: 'junk', ...beside }));
  await loaded(page, /gltf$/);
  for (const id of ['about', 'warnings', 'clips', 'models']) await expect(page.locator(`#${id}`)).toContainText(markup);
  await page.getByLabel('Model', { exact: true }).selectOption({ index: 1 });
  await expect(page.getByRole('alert')).toContainText(markup);
  await expect(page.locator('img[src=x]')).toHaveCount(0);
});

test('the copied command line and HTML, and the saved file, give the picture on show', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const viewer = await open(page);
  for (const label of ['cad', 'parallel', 'Funnel', 'Mast']) await page.getByLabel(label, { exact: true }).check();
  await expect(page.getByLabel('crease', { exact: true })).toBeChecked();
  for (const [label, value] of [
    ['Colour', 'rgb(0 0 200)'],
    // The saved picture has twice the pixels, so only widths that are shares of its height can match.
    ['Width', '1%'],
    ['Inner', '0.5%'],
    ['Creases', '0.4%'],
    ['Background', 'white'],
  ] as const) {
    await page.getByLabel(`${label}, as text`, { exact: true }).fill(value);
    await page.keyboard.press('Enter');
  }
  for (const key of ['ArrowRight', 'ArrowRight', 'ArrowRight', '+', 'Enter']) await viewer.press(key);
  await expect(page.locator('#picked-name')).toHaveText('Hull');
  await expect.poll(() => count(viewer, (r, g, b) => r === 255 && g === 165 && b === 0)).toBeGreaterThan(500);
  await page.getByRole('button', { name: 'Give it its own line' }).click();
  await expect(viewer).toHaveAttribute('parts', /^Hull {/);
  await page.getByLabel('Styles for parts').fill('Hull {\n  color: lime;\n}');
  await page.keyboard.press('Tab');
  await expect.poll(() => count(viewer, (r, g, b) => r === 0 && g === 255 && b === 0)).toBeGreaterThan(500);
  const copy = async (language: string): Promise<string> => {
    await page.getByLabel(language).check();
    await page.getByRole('button', { name: 'Copy' }).click();
    return page.evaluate(() => navigator.clipboard.readText());
  };
  const [commandLine, html] = [await copy('Command line'), await copy('HTML')];
  expect(commandLine).toMatch(/--preset cad --ortho --hide Funnel --hide Mast --color 'rgb\(0 0 200\)'.* --eye/);
  const downloading = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Save picture' }).click();
  const saved = Picture.fromPng(readFileSync(await (await downloading).path()));
  const size = `${saved.width}x${saved.height}`;

  const drawn = inFolder({ 'tugboat.glb': readFileSync(join(webDir, TUGBOAT)) }, (cwd) => {
    execSync(`${commandLine.replace('inkhull', JSON.stringify(cli))} --size ${size}`, { cwd });
    return Picture.fromPng(readFileSync(join(cwd, 'tugboat.png')));
  });
  expect(difference(saved, drawn)).toBeLessThan(TOLERANCE);

  await page.route('**/site/tugboat.glb', (route) => route.fulfill({ path: join(webDir, TUGBOAT) }));
  await page.route('**/site/mine.html', (route) => route.fulfill({ contentType: 'text/html', body: html }));
  await page.goto('/site/mine.html');
  const pasted = await loaded(page, /tugboat/);
  const png = await pasted.evaluate(
    async (element: InkhullViewer, size) => [...new Uint8Array(await (await element.toBlob(size)).arrayBuffer())],
    { width: saved.width, height: saved.height },
  );
  expect(difference(saved, Picture.fromPng(Buffer.from(png)))).toBeLessThan(TOLERANCE);
});

test('on a phone, nothing overflows and the picture stays in view', async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  const viewer = await open(page);
  await page.getByRole('button', { name: 'Copy' }).scrollIntoViewIfNeeded();
  await expect(viewer).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});
