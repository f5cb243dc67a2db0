import { expect, Picture, test } from './harness/index.js';

test('the harness sees what WebGL2 draws, and what the console says', async ({ page, complaints }) => {
  await page.goto('/blank');
  await page.evaluate(() => {
    const gl = document.body.appendChild(document.createElement('canvas')).getContext('webgl2');
    gl?.clearColor(0, 1, 0, 1);
    gl?.clear(gl.COLOR_BUFFER_BIT);
    console.warn('expected');
  });
  expect((await Picture.screenshot(page.locator('canvas'))).at(5, 5)).toEqual([0, 255, 0, 255]);
  expect(complaints.splice(0)).toEqual(['expected']);
});
