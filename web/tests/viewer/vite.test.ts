import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, createServer, preview } from 'vite';
import { test, webDir } from '../harness/index.js';
import { expectShows, HEIGHT_PX, native, OBJ_FILES, WIDTH_PX } from './support.js';

/** An app that has the package installed, and shows a model that needs the worker. */
function makeApp(): string {
  const root = test.info().outputPath('app');
  for (const name of ['package.json', 'dist']) {
    cpSync(join(webDir, name), join(root, 'node_modules/inkhull', name), { recursive: true });
  }
  mkdirSync(join(root, 'public'));
  for (const [name, contents] of Object.entries(OBJ_FILES)) writeFileSync(join(root, 'public', name), contents);
  writeFileSync(join(root, 'package.json'), '{}');
  writeFileSync(
    join(root, 'index.html'),
    `<link rel="icon" href="data:,"><script type="module">import 'inkhull/viewer';</script>
     <inkhull-viewer src="/card.obj" style="width: ${WIDTH_PX}px; height: ${HEIGHT_PX}px"></inkhull-viewer>`,
  );
  return root;
}

for (const mode of ['development', 'production']) {
  test(`it works through Vite in ${mode}`, async ({ page }) => {
    const loopback = { host: '127.0.0.1', port: 0 };
    const config = { root: makeApp(), logLevel: 'warn', server: loopback, preview: loopback } as const;
    const server =
      mode === 'production'
        ? await build(config).then(() => preview(config))
        : await (await createServer(config)).listen();
    try {
      await page.goto(server.resolvedUrls?.local[0] ?? '');
      await page.waitForFunction(() => document.querySelector('inkhull-viewer')?.loaded);
      await expectShows(page.locator('inkhull-viewer'), native('card.obj', {}, OBJ_FILES));
    } finally {
      await server.close();
    }
  });
}
