import type { InkhullViewer } from '../../src/viewer/index.js';
import { expect, Picture, type Rgba, test } from '../harness/index.js';
import {
  type Attributes,
  BACKENDS,
  difference,
  expectShows,
  HEIGHT_PX,
  native,
  openViewer,
  STILL_LIFE,
  set,
  TOLERANCE,
  TUGBOAT,
  WIDTH_PX,
} from './support.js';

const removed = (attributes: Attributes): Record<string, null> =>
  Object.fromEntries(Object.keys(attributes).map((name) => [name, null]));

for (const backend of BACKENDS) {
  test.describe(backend, () => {
    test('each method draws what the command line draws', async ({ page }) => {
      const viewer = await openViewer(page, { src: STILL_LIFE, backend });
      const seen: Picture[] = [];
      for (const method of ['contour', 'flood', 'hull', 'halo', 'rim', 'none']) {
        const expected = native(STILL_LIFE, { method });
        await set(viewer, { method });
        await expectShows(viewer, expected);
        // The tolerance is too small to take one method for another; but flood and halo draw the same line.
        if (method === 'flood') continue;
        for (const other of seen) expect(difference(expected, other), method).toBeGreaterThan(TOLERANCE);
        seen.push(expected);
      }
    });

    test('attributes are live, and mean what the flags mean', async ({ page }) => {
      const viewer = await openViewer(page, { src: TUGBOAT, backend });
      const cases: Attributes[] = [
        { width: '2%', color: 'rebeccapurple', lines: 'outer', shading: 'smooth' },
        { width: '0.1u', background: '#123', color: 'lime', shading: 'unlit' },
        { preset: 'cad', 'crease-angle': '30', 'inner-width': '2' },
        { glow: '10', color: 'teal', parts: 'Funnel { preset: selection; hidden-color: red }' },
        { view: 'top', ortho: '', padding: '20%' },
        { view: '-60,-10', up: 'z', fov: '70' },
        { eye: '6,3,-6', target: '0,2,0' },
        {},
      ];
      for (const attributes of cases) {
        await set(viewer, attributes);
        await expectShows(viewer, native(TUGBOAT, attributes));
        await set(viewer, removed(attributes));
      }
    });

    test('a line has its own colour over any page, and no fringe', async ({ page }) => {
      const viewer = await openViewer(page, { src: STILL_LIFE, backend, width: '10', lines: 'outer' });
      const shot = async (color: string, behind: string): Promise<Picture> => {
        await set(viewer, { color, style: `background: ${behind}` });
        return Picture.screenshot(viewer);
      };
      const isNear = (pixel: Rgba, rgb: number[]): boolean =>
        rgb.every((value, i) => Math.abs(value - (pixel[i] ?? 0)) <= 1);
      // A pose's first two searches list the contour in another order, which merges strokes 0.03 px differently.
      await shot('red', 'black');
      const mask = await shot('#ff00ff', 'black');
      const inMask = (rgb: number[], x: number, y: number): boolean => isNear(mask.at(x, y), rgb);
      expect(mask.sum((_, x, y) => inMask([255, 0, 255], x, y))).toBeGreaterThan(3000);
      const pairs = [
        [
          [0, 255, 0],
          [255, 255, 255],
        ],
        [
          [255, 255, 255],
          [0, 0, 0],
        ],
        [
          [0, 0, 0],
          [30, 90, 200],
        ],
        [
          [200, 120, 40],
          [200, 120, 40],
        ],
      ];
      for (const [line = [], behind = []] of pairs) {
        const picture = await shot(`rgb(${line})`, `rgb(${behind})`);
        const isWrong = (pixel: Rgba, x: number, y: number): boolean => {
          // Where the mask is only ink over black, its red is the ink's coverage.
          const [red, green, blue] = mask.at(x, y);
          const mixed = line.map((value, i) => (value * red + (behind[i] ?? 0) * (255 - red)) / 255);
          return (
            green === 0 &&
            red === blue &&
            mixed.some((value, i) => Math.abs(value - (pixel[i] ?? 0)) > (red % 255 ? 3 : 0))
          );
        };
        expect(picture.sum(isWrong), `${line} on ${behind}`).toBe(0);
      }
    });

    test('it follows its size, and snapshots at any other', async ({ page }) => {
      const viewer = await openViewer(page, { src: TUGBOAT, backend, background: 'white' });
      await set(viewer, { style: 'width: 150px; height: 260px' });
      const expected = native(TUGBOAT, { size: '150x260' });
      await expectShows(viewer, expected);
      const png = await viewer.evaluate(async (element: InkhullViewer) => {
        return [...new Uint8Array(await (await element.toBlob({ width: 300, height: 100 })).arrayBuffer())];
      });
      expect(difference(Picture.fromPng(Buffer.from(png)), native(TUGBOAT, { size: '300x100' }))).toBeLessThan(
        TOLERANCE,
      );
      await expect(viewer.evaluate((element: InkhullViewer) => element.toBlob({ width: 1e6 }))).rejects.toThrow(
        /a side is/,
      );
      await expectShows(viewer, expected);
    });

    test('a clip is shown at a time, played, paused and sought', async ({ page }) => {
      const viewer = await openViewer(page, { src: STILL_LIFE, backend, clip: 'Lap', time: '1' });
      await expectShows(viewer, native(STILL_LIFE, { clip: 'Lap', time: '1' }));
      const state = () =>
        viewer.evaluate(({ clips, duration, paused, currentTime }: InkhullViewer) => ({
          clips,
          duration,
          paused,
          currentTime,
        }));
      expect(await state()).toEqual({ clips: ['Bounce', 'Lap'], duration: 4, paused: true, currentTime: 1 });

      const camera = { eye: '0,3,10', target: '0,1,0' };
      await set(viewer, { ...camera, clip: null, time: null, autoplay: '' });
      await expect.poll(async () => (await state()).currentTime).toBeGreaterThan(0);
      await viewer.evaluate((element: InkhullViewer) => element.pause());
      const { currentTime, ...rest } = await state();
      expect(rest).toMatchObject({ duration: 1, paused: true });
      await expectShows(viewer, native(STILL_LIFE, { ...camera, time: `${currentTime}` }));
      await viewer.evaluate((element) => Object.assign(element, { currentTime: 0.5 }).id);
      await expectShows(viewer, native(STILL_LIFE, { ...camera, time: '0.5' }));
      await set(viewer, { clip: 'Lap' });
      await set(viewer, { clip: null });
      await expectShows(viewer, native(STILL_LIFE, camera));
    });

    test.describe('at pixel ratio 2', () => {
      test.use({ deviceScaleFactor: 2 });
      test('a line keeps its CSS width', async ({ page }) => {
        const viewer = await openViewer(page, { src: TUGBOAT, backend, width: '4' });
        await expectShows(viewer, native(TUGBOAT, { size: `${2 * WIDTH_PX}x${2 * HEIGHT_PX}`, width: '8' }));
      });
    });
  });
}
