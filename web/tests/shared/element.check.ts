// Every real model opens in the element, with the manifest's triangles and a line round it.

import type { InkhullViewer } from '../../src/viewer/index.js';
import { expect, test } from '../harness/index.js';
import { load, openViewer, STILL_LIFE } from '../viewer/support.js';
import { MODELS, serveModels, urlOf } from './models.js';

/** Runs in the page. */
async function measure(viewer: InkhullViewer): Promise<{ triangleCount: number; inkPx: number }> {
  const picture = await createImageBitmap(await viewer.toBlob());
  const copy = new OffscreenCanvas(picture.width, picture.height).getContext('2d', { willReadFrequently: true });
  copy?.drawImage(picture, 0, 0);
  const pixels = new Uint32Array(
    copy?.getImageData(0, 0, picture.width, picture.height).data.buffer ?? new ArrayBuffer(0),
  );
  return { triangleCount: viewer.triangleCount, inkPx: pixels.filter((pixel) => pixel === 0xffff00ff).length };
}

test('the element opens every model', async ({ page, complaints }) => {
  test.setTimeout(600_000);
  await serveModels(page);
  const viewer = await openViewer(page, { src: STILL_LIFE, color: 'magenta', style: 'width: 96px; height: 96px' });
  for (const { name, triangleCount, notes } of MODELS) {
    const outcome = await load(viewer, urlOf(name));
    expect.soft(outcome, name).toMatch(triangleCount ? /^load$/ : /no faces/);
    if (outcome !== 'load') continue;
    const found = await viewer.evaluate(measure);
    expect.soft(found.triangleCount, name).toBe(triangleCount);
    if (!/BLEND|MASK/.test(notes)) expect.soft(found.inkPx, name).toBeGreaterThan(20);
  }
  // Some of the models lack a side file.
  expect(complaints.splice(0).filter((text) => !/404|drawing without it/.test(text))).toEqual([]);
});
