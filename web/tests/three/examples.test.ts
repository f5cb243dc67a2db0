// The example pages, used as a visitor would.

import type { Page } from '@playwright/test';
import { expect, Picture, test } from '../harness/index.js';

/** How many pixels of the page's nth canvas have exactly this colour. */
async function count(page: Page, color: number[], nth = 0): Promise<number> {
  const picture = await Picture.screenshot(page.locator('canvas').nth(nth));
  return picture.sum((pixel) => color.every((value, at) => pixel[at] === value));
}

test.use({ viewport: { width: 480, height: 400 }, reducedMotion: 'reduce' });

test('pointing outlines a shape, and a click selects it', async ({ page }) => {
  const [hover, selection] = [
    [0x15, 0x60, 0xff],
    [0xff, 0x6a, 0x00],
  ];
  await page.goto('/site/examples/');
  expect(await count(page, hover)).toBe(0);
  const canvas = page.locator('canvas');
  await canvas.hover();
  await expect.poll(() => count(page, hover)).toBeGreaterThan(200);
  await canvas.click();
  await expect.poll(() => count(page, selection)).toBeGreaterThan(200);
});

test('the figure is outlined', async ({ page }) => {
  await page.goto('/site/examples/figure.html');
  await expect.poll(() => count(page, [0x21, 0x1d, 0x18])).toBeGreaterThan(1000);
});

test('each contender is timed, and ours has its line', async ({ page }) => {
  await page.goto('/site/examples/peers.html');
  await expect(page.locator('figcaption')).toHaveText(Array(4).fill(/adds -?\d+\.\d ms/));
  expect(await count(page, [0xff, 0x9f, 0x1c])).toBeGreaterThan(500);
});
