import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { InkhullViewer } from '../../src/viewer/index.js';
import { expect, test, webDir } from '../harness/index.js';
import {
  BACKENDS,
  expectShows,
  frames,
  gltfFiles,
  load,
  native,
  OBJ_FILES,
  openPage,
  openViewer,
  STILL_LIFE,
  serve,
  set,
  TUGBOAT,
} from './support.js';

const BUDGET_BYTES = { webgpu: 300_000, webgl: 950_000 };
const tugboat = (): Buffer => readFileSync(join(webDir, TUGBOAT));

for (const backend of BACKENDS) {
  test.describe(backend, () => {
    test('a textured glTF file loads with its side files, within the download budget', async ({ page }) => {
      const files = gltfFiles();
      await serve(page, files);
      const fetched = new Set<string>();
      page.on('request', (request) => fetched.add(new URL(request.url()).pathname));
      const viewer = await openViewer(page, { src: '/models/card.gltf?v=1', backend });
      await expectShows(viewer, native('card.gltf', {}, files));

      const code = [...fetched].filter((path) => path.startsWith('/dist/'));
      expect(code.filter((path) => path.endsWith('.wasm'))).toEqual([`/dist/viewer-${backend}.wasm`]);
      const sizes = code.map((path) => gzipSync(readFileSync(join(webDir, path)), { level: 9 }).length);
      expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(BUDGET_BYTES[backend]);
    });

    test('a failure is shown and fired, and the next src loads', async ({ page, complaints }) => {
      await serve(page, {
        'cut.glb': tugboat().subarray(0, 5000),
        'bad.obj': 'v 0 0 0\nf 1 2 3\n',
        'a.fbx': 'Kaydara FBX',
      });
      const viewer = await openViewer(page, { src: STILL_LIFE, backend });
      const failures = { 'none.glb': /404/, 'cut.glb': /truncated/, 'bad.obj': /line 2/, 'a.fbx': /export it as glTF/ };
      for (const [name, cause] of Object.entries(failures)) {
        const message = await load(viewer, `/models/${name}`);
        expect(message).toMatch(cause);
        expect(message).toContain(name);
        await expect(viewer.getByRole('alert')).toHaveText(message);
        await expect(viewer.locator('canvas')).toHaveCount(0);
      }
      expect(complaints.splice(0)).toEqual([expect.stringContaining('404')]);
      expect(await load(viewer, TUGBOAT)).toBe('load');
      await expect(viewer.getByRole('alert')).toBeHidden();
      await expectShows(viewer, native(TUGBOAT));
    });
  });
}

test('files that ask for too much, or point outside themselves, are refused and crash nothing', async ({ page }) => {
  const gltf = (extra: object): string | Buffer => gltfFiles(extra)['card.gltf'] ?? '';
  const ply = (count: number): string =>
    `ply\nformat binary_little_endian 1.0\nelement vertex ${count}\nproperty float x\nproperty float y\n` +
    'property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n';
  const vectors = (count: number): object[] => ['VEC3', 'VEC2'].map((type) => ({ componentType: 5126, type, count }));
  const meshopt = { buffer: 0, byteLength: 80, byteStride: 12, count: 4e8, mode: 'ATTRIBUTES' };
  const cases: [string, string | Buffer, RegExp][] = [
    ['cycle.gltf', gltf({ nodes: [{ mesh: 0, children: [1] }, { children: [0] }] }), /node/],
    ['index.gltf', gltf({ nodes: [{ mesh: 2 ** 32 }] }), /mesh/],
    ['zeros.gltf', gltf({ accessors: vectors(4e9) }), /limit/],
    [
      'inflating.gltf',
      gltf({
        extensionsRequired: ['EXT_meshopt_compression'],
        bufferViews: [{ buffer: 0, byteLength: 80, extensions: { EXT_meshopt_compression: meshopt } }],
      }),
      /limit|truncated|meshopt/,
    ],
    ['count.ply', ply(2 ** 32 + 3), /truncated|limit/],
    ['count.stl', Buffer.alloc(134, 0xfe), /truncated|limit/],
    ['index.obj', 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 4294967299\n', /line 4/],
  ];
  await serve(page, { ...gltfFiles(), ...Object.fromEntries(cases) });
  const viewer = await openViewer(page, { src: STILL_LIFE });
  for (const [name, , cause] of cases) {
    const message = await load(viewer, `/models/${name}`);
    expect.soft(message.split('\n')[0]?.replace(name, ''), name).toMatch(cause);
  }
  expect(await load(viewer, '/models/card.gltf')).toBe('load');
});

test('other readers load on demand, from another origin too', async ({ page, origin }) => {
  const draco = gltfFiles({ extensionsRequired: ['KHR_draco_mesh_compression'] });
  await serve(page, { ...OBJ_FILES, ...draco, nameless: OBJ_FILES['card.obj'] ?? '' });
  const cdn = origin.replace('127.0.0.1', 'localhost');
  const wasm: string[] = [];
  await page.context().route(`${cdn}/dist/*`, (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname.endsWith('.wasm')) wasm.push(pathname);
    return route.fulfill({ path: join(webDir, pathname), headers: { 'access-control-allow-origin': '*' } });
  });
  await openPage(page, `${cdn}/dist/viewer.js`);
  await page.evaluate(() => window.addViewer({ src: '/models/card.obj' }).then(() => undefined));
  const viewer = page.locator('inkhull-viewer');
  await expectShows(viewer, native('card.obj', {}, OBJ_FILES));
  expect(await load(viewer, '/models/nameless')).toBe('load');
  expect(wasm.sort()).toEqual(['/dist/viewer-formats.wasm', '/dist/viewer-webgpu.wasm']);
  expect(await load(viewer, '/models/card.gltf')).toBe('load');
  await expectShows(viewer, native('card.gltf', {}, draco));
  expect(wasm).toContain('/dist/viewer-codecs.wasm');
});

test('the last src wins, and reports its progress', async ({ page }) => {
  const viewer = await openViewer(page, { src: TUGBOAT });
  const slow = page.waitForRequest('**/slow.glb');
  let answer = (): Promise<void> => Promise.resolve();
  await page.route('**/slow.glb', (route) => {
    answer = () => route.fulfill({ body: tugboat() });
  });
  const events = await viewer.evaluateHandle((element: InkhullViewer) => {
    const events: string[] = [];
    for (const type of ['load', 'error']) element.addEventListener(type, () => events.push(type));
    element.addEventListener('progress', ({ loaded, total }) => loaded === total && events.push(`${total} bytes`));
    element.src = '/slow.glb';
    return events;
  });
  await slow;
  expect(await load(viewer, STILL_LIFE)).toBe('load');
  await answer();
  await frames(page, 5);
  await expectShows(viewer, native(STILL_LIFE));
  const [last, ...before] = (await events.jsonValue()).reverse();
  expect([last, ...new Set(before)]).toEqual(['load', `${readFileSync(join(webDir, STILL_LIFE)).length} bytes`]);
});

test('a model gets no file from outside its folder, and a bad texture is a warning', async ({ page, complaints }) => {
  const uris = ['../secret/a.png', '/models/secret/a.png', '%252e%252e/secret/a.png', 'card.bin'];
  const files = uris.flatMap((uri, index) =>
    Object.entries(gltfFiles({}, uri)).map(([name, body]) => [`${index}/${name}`, body]),
  );
  const asked = await serve(page, Object.fromEntries(files));
  const viewer = await openViewer(page, { src: STILL_LIFE });
  for (const index of uris.keys()) {
    expect(await load(viewer, `/models/${index}/card.gltf`)).toBe('load');
    expect(complaints.splice(0).filter((text) => !text.includes('404'))).toEqual([
      expect.stringContaining('drawing without it'),
    ]);
  }
  expect(asked.filter((path) => !/^(\d|textures)\//.test(path))).toEqual([]);
});

test('a bad attribute is a warning, and the default stands in', async ({ page, complaints }) => {
  const viewer = await openViewer(page, { src: STILL_LIFE, width: 'thick', clip: 'Jog', alt: 'Some solids' });
  await set(viewer, { fov: '200' });
  await expectShows(viewer, native(STILL_LIFE));
  const expected = [/width cannot be "thick"/, /no clip "Jog".*"Bounce"/, /fov cannot be "200"/];
  expect(complaints.splice(0)).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
  await expect(page.getByRole('img', { name: 'Some solids' })).toBeVisible();
});

test('properties mirror attributes, even those set before the script runs', async ({ page }) => {
  await page.goto('/blank');
  const seen = await page.evaluate(
    async ([src, script = '', glue = '']) => {
      const viewer = Object.assign(document.createElement('inkhull-viewer'), { src, rimThreshold: 0.5, ortho: true });
      const loaded = new Promise((done) => document.body.appendChild(viewer).addEventListener('load', done));
      const { InkhullViewer } = await import(script);
      await loaded;
      viewer.setAttribute('hidden-color', 'red');
      const fields: string[] = (await import(glue)).styleFields();
      const unknown = fields.filter((field) => !InkhullViewer.observedAttributes.includes(field));
      return [viewer.getAttribute('rim-threshold'), viewer.getAttribute('ortho'), viewer.hiddenColor, unknown];
    },
    [STILL_LIFE, '/dist/viewer.js', '/dist/viewer-webgpu.js'],
  );
  expect(seen).toEqual(['0.5', '', 'red', []]);
});

test('a lazy element fetches nothing until it is near the screen', async ({ page }) => {
  const asked = await serve(page, { 'a.glb': tugboat() });
  await openPage(page);
  const adding = page.evaluate(
    async () => (await window.addViewer({ src: '/models/a.glb', loading: 'lazy', style: 'margin-top: 3000px' })).loaded,
  );
  await frames(page, 10);
  expect(asked).toEqual([]);
  await page.locator('inkhull-viewer').scrollIntoViewIfNeeded();
  expect(await adding).toBe(true);
});

test('without WebGPU it takes WebGL2, and without that it says so', async ({ page }) => {
  await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, 'gpu'));
  await openPage(page);
  const seen = await page.evaluate(async (src) => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = () => null;
    const viewer = await window.addViewer({ src });
    const shown = viewer.shadowRoot?.textContent;
    HTMLCanvasElement.prototype.getContext = getContext;
    const again = await window.outcome(Object.assign(viewer, { src }));
    return [shown, again, viewer.activeBackend, await window.outcome(Object.assign(viewer, { backend: 'webgpu' }))];
  }, STILL_LIFE);
  expect(seen).toEqual([expect.stringContaining('no WebGL2'), 'load', 'webgl', expect.stringContaining('no WebGPU')]);
});

test('a child is the poster: it shows until the model does, and in place of a failure', async ({
  page,
  complaints,
}) => {
  await serve(page, { 'bad.obj': 'v 0 0 0\nf 1 2 3\n' });
  await openPage(page);
  await page.evaluate(() => {
    const poster = Object.assign(document.createElement('b'), { textContent: 'A tugboat' });
    document.body.appendChild(document.createElement('inkhull-viewer')).append(poster);
  });
  const [viewer, poster] = [page.locator('inkhull-viewer'), page.getByText('A tugboat')];
  await expect(poster).toBeVisible();
  expect(await load(viewer, TUGBOAT)).toBe('load');
  await expectShows(viewer, native(TUGBOAT));
  await expect(poster).toBeHidden();
  expect(await load(viewer, '/models/bad.obj')).toContain('line 2');
  await expect(poster).toBeVisible();
  await expect(viewer.getByRole('alert')).toBeHidden();
  expect(complaints.splice(0)).toEqual([expect.stringContaining('line 2')]);
});

test('small models share a worker, which ends when they stop coming', async ({ page }) => {
  await serve(page, { 'card.obj': 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' });
  await page.clock.install();
  const workers: unknown[] = [];
  page.on('worker', (worker) => workers.push(worker));
  const viewer = await openViewer(page, { src: TUGBOAT });
  await page.clock.pauseAt(Date.now() + 1e6);
  for (const query of ['a', 'b']) expect(await load(viewer, `/models/card.obj?${query}`)).toBe('load');
  expect(workers).toHaveLength(1);
  await page.clock.runFor(10_000);
  await expect.poll(() => page.workers()).toEqual([]);
});
