import type { Locator } from '@playwright/test';
import type { Camera, InkhullViewer, Orbit } from '../../src/viewer/index.js';
import { expect, Picture, test } from '../harness/index.js';
import { BACKENDS, expectShows, frames, HEIGHT_PX, native, openViewer, STILL_LIFE, set, TUGBOAT } from './support.js';

const orbitOf = (viewer: Locator): Promise<Orbit> => viewer.evaluate((element: InkhullViewer) => element.orbit);

/** The middle of what is not white, and its area. */
async function blot(viewer: Locator): Promise<{ x: number; area: number }> {
  const picture = await Picture.screenshot(viewer);
  const area = picture.sum(([, , blue]) => blue < 250);
  return { x: picture.sum(([, , blue], x) => (blue < 250 ? x : 0)) / area, area };
}

for (const backend of BACKENDS) {
  test.describe(backend, () => {
    test('the mouse and the keys turn, pan and zoom', async ({ page }) => {
      const start = { eye: '0,1,12', target: '0,1,0' };
      const viewer = await openViewer(page, { src: TUGBOAT, backend, ...start });
      const drag = async (byPx: number, button: 'left' | 'right'): Promise<void> => {
        await page.mouse.move(100, 90);
        await page.mouse.down({ button });
        await page.mouse.move(100 + byPx, 90, { steps: 3 });
        await page.mouse.up({ button });
      };
      // A third of the height is a quarter turn, and the model follows the pointer.
      await drag(HEIGHT_PX / 3, 'left');
      await expectShows(viewer, native(TUGBOAT, { ...start, eye: '-12,1,0' }));
      for (let press = 0; press < 12; press++) await page.keyboard.press('ArrowLeft');
      expect((await viewer.evaluate((element: InkhullViewer) => element.camera as Camera)).eye[0]).toBeCloseTo(12);

      await page.keyboard.press('Home');
      await viewer.blur();
      const before = await blot(viewer);
      await drag(-30, 'right');
      await expect.poll(async () => Math.abs((await blot(viewer)).x - (before.x - 30))).toBeLessThan(3);
      await page.mouse.wheel(0, 500);
      await expect.poll(async () => (await orbitOf(viewer)).zoom).toBeCloseTo(0.5, 1);
      await expect.poll(async () => (await blot(viewer)).area / before.area).toBeLessThan(0.4);

      await set(viewer, { 'no-wheel': '' });
      await page.addStyleTag({ content: 'body { height: 300vh }' });
      const zoomed = await orbitOf(viewer);
      await page.mouse.wheel(0, 20);
      await expect.poll(() => page.evaluate(() => scrollY)).toBe(20);
      expect(await orbitOf(viewer)).toEqual(zoomed);

      await set(viewer, { 'no-controls': '' });
      const held = await orbitOf(viewer);
      await drag(40, 'left');
      expect(await orbitOf(viewer)).toEqual(held);
    });

    test('it draws nothing while idle or off screen', async ({ page }) => {
      const viewer = await openViewer(page, { src: STILL_LIFE, backend });
      const drawsInAWhile = async (): Promise<number> => {
        await frames(page, 4);
        const before = await page.evaluate(() => window.drawCount);
        await frames(page, 6);
        return (await page.evaluate(() => window.drawCount)) - before;
      };
      expect(await drawsInAWhile()).toBe(0);
      await set(viewer, { 'auto-rotate': '', autoplay: '' });
      expect(await drawsInAWhile()).toBeGreaterThan(0);
      await set(viewer, { style: 'margin-top: 2000px' });
      expect(await drawsInAWhile()).toBe(0);
      await viewer.scrollIntoViewIfNeeded();
      expect(await drawsInAWhile()).toBeGreaterThan(0);
      await page.emulateMedia({ reducedMotion: 'reduce' });
      expect(await drawsInAWhile()).toBe(0);
    });
  });
}

test('auto-rotate goes by the clock, whatever the frame rate, and keeps the model whole', async ({ page }) => {
  const viewer = await openViewer(page, { src: TUGBOAT, view: 'right', padding: '1%', style: 'width: 120px' });
  await frames(page, 4);
  const turns = await viewer.evaluate((element: InkhullViewer) => {
    const real = requestAnimationFrame;
    let [nowMs, due]: [number, FrameRequestCallback | undefined] = [0, undefined];
    window.requestAnimationFrame = (callback) => {
      due = callback;
      return 1;
    };
    Object.assign(element, { autoRotate: true, rotationSpeed: 40 });
    const turnIn = (stepsMs: number[]): number => {
      const before = element.orbit.azimuthDeg;
      for (const stepMs of stepsMs) {
        nowMs += stepMs;
        due?.(nowMs);
      }
      return before - element.orbit.azimuthDeg;
    };
    const turns = [[0], [500, 500], Array(10).fill(100)].map(turnIn);
    element.autoRotate = false;
    window.requestAnimationFrame = real;
    turnIn([0]);
    return turns;
  });
  expect(turns.map(Math.round)).toEqual([0, 40, 40]);
  for (const azimuthDeg of [0, 60, 90, 120, 270]) {
    await viewer.evaluate((element, azimuthDeg) => Object.assign(element, { orbit: { azimuthDeg } }).id, azimuthDeg);
    const picture = await Picture.screenshot(viewer);
    expect(picture.sum(([, , blue], x) => blue < 250 && x % (picture.width - 1) === 0)).toBe(0);
    expect(picture.sum(([, , blue]) => blue < 250)).toBeGreaterThan(1500);
  }
});

test.describe('on a touch screen', () => {
  test.use({ hasTouch: true });
  test('one finger turns, and two pinch', async ({ page }) => {
    const viewer = await openViewer(page, { src: STILL_LIFE });
    const browser = await page.context().newCDPSession(page);
    const swipe = async (...steps: number[][]): Promise<void> => {
      for (const [index, xs] of [...steps, []].entries()) {
        const type = index === 0 ? 'touchStart' : xs.length > 0 ? 'touchMove' : 'touchEnd';
        await browser.send('Input.dispatchTouchEvent', { type, touchPoints: xs.map((x, id) => ({ x, y: 90, id })) });
      }
    };
    await swipe([100], [130], [160]);
    await expect.poll(async () => (await orbitOf(viewer)).azimuthDeg).toBeCloseTo(-90);
    await swipe([90, 150], [70, 170], [60, 180]);
    await expect.poll(async () => (await orbitOf(viewer)).zoom).toBeCloseTo(2);
  });
});
