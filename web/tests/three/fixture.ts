// Gives each test a page with `lab`: the built add-on, bundled as an app would, with one release of three.js.

import { readFileSync } from 'node:fs';
import { build } from 'esbuild';
import { test as base, expect, webDir } from '../harness/index.js';
import type { Score } from './oracle.js';

export { expect };

const bundles = new Map<string, Promise<string>>();

/** Bundles a script as an app would, with `three` standing for that npm package. */
export function bundle(contents: string, three: string): Promise<string> {
  const made =
    bundles.get(contents + three) ??
    build({
      stdin: { contents, loader: 'ts', resolveDir: `${webDir}tests/three` },
      absWorkingDir: webDir,
      bundle: true,
      write: false,
      format: 'esm',
      alias: { three },
      // Without tsconfig.json's paths, `inkhull/three` is what package.json exports.
      tsconfigRaw: {},
    }).then(({ outputFiles }) => outputFiles[0]?.text ?? '');
  bundles.set(contents + three, made);
  return made;
}

/** With the newest three.js. */
export const test = base.extend<{ three: string }>({
  three: ['three', { option: true }],
  page: async ({ page, three }, use) => {
    await page.goto('/blank');
    await page.addScriptTag({
      type: 'module',
      content: await bundle(readFileSync(`${webDir}tests/three/lab.ts`, 'utf8'), three),
    });
    await page.waitForFunction(() => 'lab' in window);
    await use(page);
  },
});

/** Declares the tests once for the newest three.js, and once for the oldest that is supported. */
export function forEachRelease(declare: (inRelease: typeof test) => void): void {
  for (const three of ['three', 'three-oldest']) {
    test.describe(three, () => {
      test.use({ three });
      declare(test);
    });
  }
}

/** Checks that each picture's outer line is the exact one. */
export function expectExact(scores: Record<string, Score>, maxError = 0.03): void {
  expect(Object.keys(scores)).not.toEqual([]);
  for (const [name, score] of Object.entries(scores)) {
    expect.soft(score.idealPx, `${name}: the line is in the picture`).toBeGreaterThan(20);
    expect.soft(score.error, `${name}: error`).toBeLessThanOrEqual(maxError);
    expect.soft(score.wrongPx, `${name}: pixels that are plainly wrong`).toBe(0);
  }
}
