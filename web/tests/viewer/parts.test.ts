// Styles for parts, and picking. Three flat squares, seen square-on, have lines whose places are known.

import type { Locator } from '@playwright/test';
import type { InkhullViewer, PickedPart } from '../../src/viewer/index.js';
import { expect, Picture, test } from '../harness/index.js';
import { type Attributes, BACKENDS, frames, gltfFiles, openViewer, STILL_LIFE, serve, set } from './support.js';

const square = (name: string, x: number, z: number): string =>
  `o ${name}\nv ${x} -1 ${z}\nv ${x + 2} -1 ${z}\nv ${x + 2} 1 ${z}\nv ${x} 1 ${z}\nf -4 -3 -2 -1\n`;
/** At 20 px a unit, these span x = 20 to 60, 100 to 140 and 130 to 170, and y = 70 to 110. Lid covers some of Box. */
const SQUARES = square('Door', -5, 0) + square('Box', -1, 0) + square('Lid', 0.5, 2);
const FLAT: Attributes = {
  src: '/models/a.obj',
  ...{ eye: '0,0,4.5', target: '0,0,0', fov: '90', ortho: '' },
  ...{ shading: 'unlit', background: 'white', width: '4' },
};
const [BLACK, RED, LIME, WHITE] = ['0,0,0', '255,0,0', '0,255,0', '255,255,255'];
const [BLUE, ORANGE] = ['30,144,255', '255,165,0'];

/** The colours in the middle row, at these columns. */
async function colorsAt(viewer: Locator, ...columns: number[]): Promise<string[]> {
  const picture = await Picture.screenshot(viewer);
  return columns.map((x) => picture.at(x, 90).slice(0, 3).join());
}

/** Returns a function that gives the events since it was last called. */
async function record(viewer: Locator): Promise<() => Promise<[string, PickedPart | null][]>> {
  const events = await viewer.evaluateHandle((element: InkhullViewer) => {
    const events: [string, PickedPart | null][] = [];
    for (const type of ['part-hover', 'part-select'] as const) {
      element.addEventListener(type, ({ detail }) => events.push([type, detail]));
    }
    return events;
  });
  return () => events.evaluate((events) => events.splice(0));
}

test.beforeEach(({ page }) => serve(page, { 'a.obj': SQUARES }).then(() => undefined));

for (const backend of BACKENDS) {
  test(`parts have their own lines, flood and glow on ${backend}`, async ({ page, complaints }) => {
    const parts = 'Door { color: red; width: 8 } Box { preset: selection; color: lime }';
    const viewer = await openViewer(page, { ...FLAT, backend, parts });
    // The last is Box's line, seen through Lid.
    expect(await colorsAt(viewer, 10, 13, 18, 95, 98, 172, 141)).toEqual([WHITE, RED, RED, WHITE, LIME, BLACK, LIME]);

    await set(viewer, { parts: 'Door { method: flood; glow: 12 } Wall {}' });
    const glow = (await colorsAt(viewer, 62, 66, 70, 73, 78)).map((color) => Number.parseInt(color, 10));
    expect([glow[0], glow[4]]).toEqual([0, 255]);
    expect(glow, 'it fades outward').toEqual([...new Set(glow)].sort((a, b) => a - b));
    await set(viewer, { parts: 'Door { color: rouge }' });
    expect(await colorsAt(viewer, 14, 18)).toEqual([WHITE, BLACK]);
    const warnings = [/parts .*no node "Wall"/, /parts is ignored: color cannot be "rouge"/];
    expect(complaints.splice(0)).toEqual(warnings.map((pattern) => expect.stringMatching(pattern)));
  });
}

test('the pointer outlines a part, a click selects it, and a drag does not', async ({ page }) => {
  const viewer = await openViewer(page, FLAT);
  const events = await record(viewer);
  await page.mouse.click(40, 90);
  await frames(page, 2);
  expect([await events(), await colorsAt(viewer, 18)], 'it is opt-in').toEqual([[], [BLACK]]);

  await set(viewer, { pickable: '' });
  await page.mouse.move(50, 80);
  await expect.poll(() => colorsAt(viewer, 18, 98)).toEqual([BLUE, BLACK]);
  const point = [-3.5, 0.5, 0].map((value) => expect.closeTo(value, 3));
  expect(await events()).toEqual([['part-hover', { name: 'Door', point }]]);

  await page.mouse.click(110, 90);
  await page.mouse.move(135, 90);
  await expect.poll(() => colorsAt(viewer, 18, 98, 141, 172)).toEqual([BLACK, ORANGE, ORANGE, BLUE]);
  const named = (await events()).map(([type, part]) => `${type} ${part?.name}`);
  expect(named).toEqual(expect.arrayContaining(['part-select Box', 'part-hover Lid']));
  await set(viewer, { 'hover-style': 'color: red', 'selected-style': 'color: lime; width: 8' });
  expect(await colorsAt(viewer, 94, 172)).toEqual([LIME, RED]);
  const png = await viewer.evaluate(async (it: InkhullViewer) => [...(await (await it.toBlob()).bytes())]);
  expect(Picture.fromPng(Buffer.from(png)).at(98, 90), 'a snapshot has no marks').toEqual([0, 0, 0, 255]);

  await page.mouse.down();
  await page.mouse.move(160, 90);
  await page.mouse.move(135, 90);
  await page.mouse.up();
  expect(await viewer.evaluate((it: InkhullViewer) => it.selectedPart)).toBe('Box');
  await page.mouse.click(200, 20);
  await expect.poll(() => colorsAt(viewer, 98, 172)).toEqual([BLACK, BLACK]);
  expect((await events()).filter(([type]) => type === 'part-select')).toEqual([['part-select', null]]);
});

test('an invisible surface gets no line, and is not picked', async ({ page }) => {
  const materials = [{ alphaMode: 'BLEND', pbrMetallicRoughness: { baseColorFactor: [1, 1, 1, 0] } }];
  await serve(page, gltfFiles({ materials }));
  const viewer = await openViewer(page, { src: '/models/card.gltf', view: 'front', pickable: '' });
  await page.mouse.click(120, 90);
  expect(await viewer.evaluate((it: InkhullViewer) => it.selectedPart)).toBeUndefined();
  expect((await Picture.screenshot(viewer)).sum(([red]) => red < 255)).toBe(0);
});

test('keys and scripts select parts, which keep their lines as they move', async ({ page }) => {
  const viewer = await openViewer(page, { src: STILL_LIFE, pickable: '', 'no-controls': '', view: 'front' });
  const events = await record(viewer);
  for (const key of ['Tab', 'Enter', 'Enter', 'Shift+Enter', 'Shift+Enter']) await page.keyboard.press(key);
  await expect(viewer.getByRole('status')).toHaveText('Ring');
  await page.keyboard.press('Escape');
  expect((await events()).map(([, part]) => part?.name)).toEqual(['Ball', 'Cone', 'Ball', 'Ring', undefined]);

  const middleOfOrange = async (): Promise<number> => {
    const picture = await Picture.screenshot(viewer);
    const isOrange = (pixel: number[]): boolean => pixel.slice(0, 3).join() === ORANGE;
    return picture.sum((pixel, _, y) => (isOrange(pixel) ? y : 0)) / picture.sum(isOrange);
  };
  await viewer.evaluate((it: InkhullViewer) => Object.assign(it, { selectedPart: 'Ball' }).id);
  const restingY = await middleOfOrange();
  await set(viewer, { clip: 'Bounce', time: '0.5' });
  expect(await middleOfOrange()).toBeLessThan(restingY - 40);
  await set(viewer, { hide: 'Ball' });
  expect([await middleOfOrange(), await events()]).toEqual([Number.NaN, []]);
});
