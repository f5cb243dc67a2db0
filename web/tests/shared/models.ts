// The folder of real models, and its manifest.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';

export const folder: string = join(process.env.SHARED ?? '', 'models');

const [header = [], ...rows] = readFileSync(join(folder, 'MANIFEST.tsv'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => line.split('\t'));

export const MODELS = rows.map((row) => ({
  name: row[header.indexOf('file')] ?? '',
  triangleCount: Number(row[header.indexOf('triangles')]),
  notes: row.at(-1) ?? '',
}));

/** Answers for the folder's files under /models/. */
export async function serveModels(page: Page): Promise<void> {
  await page.route('**/models/**', (route) => {
    const path = join(folder, '..', decodeURIComponent(new URL(route.request().url()).pathname));
    return route.fulfill({ path }).catch(() => route.fulfill({ status: 404 }));
  });
}

/** Where `serveModels` has a model. */
export const urlOf = (name: string): string => `/models/${name.split('/').map(encodeURIComponent).join('/')}`;
