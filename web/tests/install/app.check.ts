import { execSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import sirv from 'sirv';
import { expect, Picture, test } from '../harness/index.js';

const app = process.env.APP ?? '';
if (!app) throw new Error('run this through `cargo xtask check-install`');

/** Both JavaScript and TypeScript. */
const THREE_SCRIPT = `
  import * as THREE from 'three';
  import { Outlines } from 'inkhull/three';

  const renderer = new THREE.WebGLRenderer({ antialias: true });
  renderer.setSize(400, 400);
  document.body.append(renderer.domElement);
  const knot = new THREE.Mesh(new THREE.TorusKnotGeometry(), new THREE.MeshBasicMaterial());
  const camera = new THREE.PerspectiveCamera().translateZ(6);
  const outlines = await Outlines.create();
  outlines.set(knot, { width: 4, color: 'lime' });
  const scene = new THREE.Scene().add(knot, outlines);
  renderer.setAnimationLoop(() => renderer.render(scene, camera));`;
const VIEWER_SCRIPT = `
  import 'inkhull/viewer';

  document.querySelector('inkhull-viewer')?.toggleAttribute('ortho');`;
const ELEMENT = '<inkhull-viewer src="/tugboat.glb" width="4px" color="lime"></inkhull-viewer>';
const IMPORTS = {
  three: '/node_modules/three/build/three.module.js',
  'inkhull/three': '/node_modules/inkhull/dist/three.js',
};
const script = (src: string): string => `<script type="module" src="${src}"></script>`;
const PAGES = {
  'bundled-three': script('/three.ts'),
  'bundled-viewer': script('/viewer.ts') + ELEMENT,
  'plain-three': `<script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script>${script('/three.js')}`,
  'plain-viewer': script('/node_modules/inkhull/dist/viewer.js') + ELEMENT,
};

test.beforeAll(() => {
  const files = { 'three.ts': THREE_SCRIPT, 'three.js': THREE_SCRIPT, 'viewer.ts': VIEWER_SCRIPT };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(app, name), text);
  for (const [name, body] of Object.entries(PAGES)) {
    writeFileSync(join(app, `${name}.html`), `<!doctype html><link rel="icon" href="data:,"><body>${body}`);
  }
  cpSync(join(app, 'tugboat.glb'), join(app, 'public/tugboat.glb'));
});

async function serve(way: string): Promise<{ url: string; close(): unknown }> {
  if (way === 'plain pages') {
    const server = createServer(sirv(app, { dev: true }));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    return { url, close: () => server.close().closeAllConnections() };
  }
  const vite: typeof import('vite') = await import(
    pathToFileURL(join(app, 'node_modules/vite/dist/node/index.js')).href
  );
  const loopback = { host: '127.0.0.1', port: 0 };
  const input = ['three', 'viewer'].map((entry) => join(app, `bundled-${entry}.html`));
  const config = { root: app, server: loopback, preview: loopback, build: { rollupOptions: { input } } };
  const server =
    way === 'a Vite build'
      ? await vite.build(config).then(() => vite.preview(config))
      : await (await vite.createServer(config)).listen();
  return { url: server.resolvedUrls?.local[0] ?? '', close: () => server.close() };
}

for (const way of ['plain pages', "Vite's server", 'a Vite build']) {
  test(`both entry points draw an outline in ${way}`, async ({ page }) => {
    const server = await serve(way);
    const inkPx = async (): Promise<number> =>
      (await Picture.screenshot(page)).sum(([red, green, blue]) => red === 0 && green === 255 && blue === 0);
    try {
      for (const entry of ['three', 'viewer']) {
        await page.goto(`${server.url}${way === 'plain pages' ? 'plain' : 'bundled'}-${entry}.html`);
        await expect.poll(inkPx, { message: entry }).toBeGreaterThan(2000);
      }
    } finally {
      await server.close();
    }
  });
}

test('both entry points have types', () => {
  const flags = '--noEmit --strict --target esnext --module esnext --moduleResolution bundler';
  execSync(`npx tsc ${flags} three.ts viewer.ts`, { cwd: app, stdio: 'inherit' });
});
