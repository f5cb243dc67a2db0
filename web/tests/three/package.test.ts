// The add-on as it is published.

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test, webDir } from '../harness/index.js';
import { bundle } from './fixture.js';

test('the download is at most 80 KB, wasm included', () => {
  expect(gzipSync(readFileSync(`${webDir}dist/three.js`)).length).toBeLessThanOrEqual(80_000);
});

test('Node can import it, and make outlines', () => {
  const script = "import { Outlines } from 'inkhull/three'; console.log((await Outlines.create()).isObject3D)";
  expect(
    execFileSync(process.execPath, ['--input-type=module', '-e', script], { cwd: webDir, encoding: 'utf8' }),
  ).toMatch(/true/);
});

test('WebGPURenderer is refused with an error that says so', async ({ page }) => {
  await page.goto('/blank');
  await page.addScriptTag({
    type: 'module',
    content: await bundle(readFileSync(`${webDir}tests/three/webgpu.ts`, 'utf8'), 'three'),
  });
  await expect(page).toHaveTitle(/WebGPURenderer is not supported yet/);
});
