// Runs the manual's commands, scripts and pages, on a model that has the parts and clips which they name.

import { execSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Page } from '@playwright/test';
import { transform } from 'esbuild';
import { expect, webDir } from './harness/index.js';
import { bundle, test } from './three/fixture.js';
import { cli, inFolder } from './viewer/support.js';

const pages = ['README.md', ...readdirSync(`${webDir}../docs`).map((name) => `docs/${name}`)]
  .filter((path) => path.endsWith('.md'))
  .map((path) => ({ path, text: readFileSync(`${webDir}../${path}`, 'utf8') }));

const blocksOf = (text: string, language: string): string[] =>
  [...text.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, 'gms'))].map(([, code = '']) => code);

const STL =
  'solid\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 1\nendloop\nendfacet\nendsolid\n';

async function model(page: Page): Promise<Buffer> {
  const bytes = await page.evaluate(async () => {
    const { THREE, GLTFExporter } = lab;
    const parts = ['Door', 'Glass', 'Shield'].map((name, at) =>
      Object.assign(new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshBasicMaterial()).translateX(2 * at), {
        name,
      }),
    );
    const hop = new THREE.VectorKeyframeTrack('Door.position', [0, 0.5], [0, 0, 0, 0, 1, 0]);
    const animations = ['Walk', 'Running'].map((name) => new THREE.AnimationClip(name, -1, [hop]));
    const glb = await new GLTFExporter().parseAsync(new THREE.Scene().add(...parts), { binary: true, animations });
    return [...new Uint8Array(glb as ArrayBuffer)];
  });
  return Buffer.from(bytes);
}

test('every command runs', async ({ page }) => {
  const glb = await model(page);
  const lines = pages.flatMap(({ text }) => text.match(/(?<=^ {4})inkhull (?!view).*/gm) ?? []);
  expect(lines.length).toBeGreaterThan(10);
  for (const line of new Set(lines)) {
    inFolder({}, (cwd) => {
      for (const name of line.split(' -')[0]?.split(' ').slice(2) ?? []) {
        const path = join(cwd, name.replace(/\/$/, '/prop.glb'));
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, name.endsWith('.stl') ? STL : glb);
      }
      // A whole turn would only take longer.
      const short = line.includes('.gif') ? ' --frames 3' : '';
      const said = execSync(line.replace('inkhull', `"${cli}"`) + short, { cwd, encoding: 'utf8', stdio: 'pipe' });
      const [, output] = / -o (\S+?)(?:\.\w+|\/)(?: |$)/.exec(line) ?? [];
      expect(output ? readdirSync(cwd).join() : said, line).toContain(output ?? 'triangles');
    });
  }
});

for (const { path, text } of pages.filter(({ text }) => text.includes("from 'inkhull/three'"))) {
  test(`the scripts of ${path} draw outlines`, async ({ page }) => {
    for (const code of blocksOf(text, 'jsx')) await transform(code, { loader: 'jsx' });
    const contents = `
      await import('./lab.ts');
      const stage = await lab.Stage.create({ alpha: true });
      const { scene } = stage;
      const [robot, door, frame, floor] = [0, 1, 2, 3].map((at) => stage.add(lab.ball(0.3)).translateX(at - 1.5));
      robot.add(Object.assign(new lab.THREE.Group(), { name: 'eyes' }));
      const [forest, hit] = [new lab.THREE.InstancedMesh(lab.ball(), undefined, 2), { instanceId: 1 }];
      const bare = stage.draw();
      ${blocksOf(text, 'js').join('\n')}
      document.title = String(stage.draw().differences(bare) > 50);`;
    // Afresh, since this bundle has a three.js of its own.
    await page.goto('/blank');
    await page.addScriptTag({ type: 'module', content: await bundle(contents, 'three') });
    await expect(page).toHaveTitle('true');
  });
}

for (const { path, text } of pages.filter(({ text }) => text.includes('```html'))) {
  test(`the pages of ${path} show their models`, async ({ page }) => {
    const body = await model(page);
    const scripts = text.includes("from 'inkhull/three'") ? [] : blocksOf(text, 'js');
    const html = `<!doctype html><img id="image">${blocksOf(text, 'html').join('')}
      ${scripts.map((code) => `<script type="module">${code}</script>`).join('')}`;
    await page.route('/*.glb', (route) => route.fulfill({ body }));
    await page.route('/*.png', (route) => route.fulfill({ path: `${webDir}../docs/images/tugboat.png` }));
    await page.route('/sample.html', (route) => route.fulfill({ contentType: 'text/html', body: html }));
    await page.goto('/sample.html');
    for (const viewer of await page.locator('inkhull-viewer').all()) {
      await expect(viewer).toHaveJSProperty('loaded', true);
    }
    if (scripts.length > 0) await expect(page.locator('#image')).toHaveJSProperty('naturalWidth', 1024);
  });
}
