import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import type { InkhullViewer } from '../../src/viewer/index.js';
import { expect, test, webDir } from '../harness/index.js';
import { cli, gltfFiles, inFolder, TUGBOAT } from './support.js';

test.use({ viewport: { width: 900, height: 520 } });

const shown = (page: Page, src: string): Promise<unknown> =>
  page.waitForFunction((src) => document.querySelector<InkhullViewer>(`inkhull-viewer[src$="${src}"]`)?.loaded, src);

async function saved(page: Page, button: string, name: string): Promise<Buffer> {
  const downloading = page.waitForEvent('download');
  await page.getByRole('button', { name: button }).click();
  const download = await downloading;
  expect(download.suggestedFilename()).toBe(name);
  return readFileSync(await download.path());
}

const byCommand = (files: Record<string, string | Buffer>, line: string, name: string): Buffer =>
  inFolder(files, (cwd) => {
    execSync(`${JSON.stringify(cli)} ${line} -o ${name}`, { cwd, stdio: 'pipe' });
    return readFileSync(join(cwd, name));
  });

test('the saved SVG and outlined model are those of the command, and cost no download before', async ({ page }) => {
  const fetched: string[] = [];
  page.on('request', (request) => fetched.push(request.url()));
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await page.goto('/site/');
  await shown(page, 'tugboat.glb');
  expect(fetched.filter((url) => url.includes('export'))).toEqual([]);

  const viewer = page.locator('inkhull-viewer');
  await page.getByLabel('cad', { exact: true }).check();
  await viewer.press('ArrowRight');
  // The camera is fitted anew as the next frame is drawn.
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  const svg = await saved(page, 'Save SVG', 'tugboat.svg');
  const [size, camera] = await viewer.evaluate(({ clientWidth, clientHeight, camera }: InkhullViewer) => [
    `--size ${clientWidth}x${clientHeight}`,
    `--eye ${camera?.eye} --target ${camera?.target} --fov ${camera?.fovDeg}`,
  ]);
  const tugboat = { 'tugboat.glb': readFileSync(join(webDir, TUGBOAT)) };
  const expected = byCommand(tugboat, `render tugboat.glb --preset cad ${size} ${camera}`, 'a.svg');
  // Rounding may decide a few short strokes another way.
  const strokes = (file: Buffer): string[] => `${file}`.split('\n').filter((line) => line.startsWith('<path'));
  const common = strokes(svg).filter((stroke) => strokes(expected).includes(stroke));
  expect(common.length).toBeGreaterThan(Math.max(50, 0.95 * strokes(expected).length));

  const files = gltfFiles();
  const picked = Object.entries(files).map(([name, it]) => ({ name, mimeType: '', buffer: Buffer.from(it) }));
  await page.locator('#pick-files').setInputFiles(picked);
  await shown(page, 'card.gltf');
  const baked = await saved(page, 'Save outlined model', 'card-outlined.glb');
  expect(baked.includes('inkhull outline')).toBe(true);
  expect(baked.equals(byCommand(files, `bake card.gltf ${size}`, 'a.glb'))).toBe(true);
});
