import type { Page } from '@playwright/test';
import { expect, Picture, test } from '../harness/index.js';
import {
  BACKENDS,
  difference,
  expectShows,
  native,
  openPage,
  openViewer,
  STILL_LIFE,
  set,
  TOLERANCE,
  TUGBOAT,
} from './support.js';

const liveDevices = (page: Page): Promise<number> =>
  page.evaluate(() => window.devices.filter((it) => !it.isLost).length);

for (const backend of BACKENDS) {
  test.describe(backend, () => {
    test('it recovers from a lost context, with the camera where it was', async ({ page }) => {
      const viewer = await openViewer(page, { src: TUGBOAT, backend, eye: '0,1,12', target: '0,1,0' });
      await viewer.evaluate((element) => Object.assign(element, { orbit: { azimuthDeg: 90 } }).id);
      const expected = native(TUGBOAT, { eye: '12,1,0', target: '0,1,0' });
      for (const count of [2, 3]) {
        await page.evaluate(() => window.devices.at(-1)?.lose());
        await expect.poll(() => page.evaluate(() => window.devices.length)).toBe(count);
        await expectShows(viewer, expected);
      }
      expect(await liveDevices(page)).toBe(1);
    });

    test('50 cycles of adding and removing leave no device, and take no more memory', async ({ page }) => {
      await page.addInitScript(() => {
        const { instantiate } = WebAssembly;
        Reflect.set(WebAssembly, 'instantiate', async (module: WebAssembly.Module, imports: WebAssembly.Imports) => {
          const instance = await instantiate(module, imports);
          Reflect.set(window, 'memory', instance.exports.memory);
          return instance;
        });
      });
      await openPage(page);
      const sizes = await page.evaluate(
        async (attributes) => {
          const sizes: number[] = [];
          for (let cycle = 0; cycle < 50; cycle++) {
            const viewer = await window.addViewer(attributes);
            if (!viewer.loaded) throw new Error(`cycle ${cycle}: ${viewer.shadowRoot?.textContent}`);
            // This one goes while it is still loading.
            const twin = document.body.appendChild(viewer.cloneNode()) as Element;
            await new Promise((wake) => setTimeout(wake, cycle % 5));
            twin.remove();
            viewer.remove();
            sizes.push(Reflect.get(window, 'memory').buffer.byteLength);
          }
          return sizes;
        },
        { src: STILL_LIFE, backend, style: 'width: 32px; height: 32px' },
      );
      await expect.poll(() => liveDevices(page)).toBe(0);
      // Each cycle that leaked its model would add 0.3 MB.
      expect((sizes[49] ?? Infinity) - (sizes[9] ?? 0)).toBeLessThan(2e6);
    });

    test('it keeps its model when it is moved, and loads it again when it comes back', async ({ page }) => {
      const viewer = await openViewer(page, { src: STILL_LIFE, backend });
      const counts = await page.evaluate(async () => {
        const element = document.body.appendChild(document.querySelector('inkhull-viewer') ?? document.body);
        await new Promise(requestAnimationFrame);
        const afterMove = window.devices.length;
        element.remove();
        await new Promise(requestAnimationFrame);
        await new Promise((done) => document.body.appendChild(element).addEventListener('load', done));
        return [afterMove, window.devices.length];
      });
      expect(counts).toEqual([1, 2]);
      await expectShows(viewer, native(STILL_LIFE));
    });

    test('more elements than a browser has contexts each show their own picture', async ({ page }) => {
      await openPage(page);
      await page.evaluate(
        async (attributes) => {
          const adding = Array.from({ length: 18 }, (_, index) =>
            window.addViewer({ ...attributes, color: index % 2 ? 'red' : 'blue' }),
          );
          await Promise.all(adding);
        },
        { src: STILL_LIFE, backend, style: 'float: left; width: 100px; height: 100px' },
      );
      const [blue, red] = ['blue', 'red'].map((color) => native(STILL_LIFE, { color, size: '100' })) as [
        Picture,
        Picture,
      ];
      const viewers = await page.locator('inkhull-viewer').all();
      for (const [index, viewer] of viewers.entries()) {
        expect(difference(await Picture.screenshot(viewer), index % 2 ? red : blue), `${index}`).toBeLessThan(
          TOLERANCE,
        );
      }
      const first = page.locator('inkhull-viewer').first();
      await set(first, { color: 'red' });
      await expectShows(first, red);
      expect(await liveDevices(page)).toBeLessThan(16);
    });
  });
}
