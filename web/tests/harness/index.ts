// What every browser test imports: `test` serves web/ on loopback, and fails if the console is not clean.

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { test as base, expect } from '@playwright/test';
import sirv from 'sirv';

export { Picture, type Rgba } from './picture.js';
export { expect };

/** The folder web/, with a slash at its end. */
export const webDir: string = fileURLToPath(new URL('../..', import.meta.url));

/** What the software GPU says about any test that reads pixels back. */
const DRIVER_NOISE = /GPU stall due to ReadPixels/;

interface TestFixtures {
  /** The page's warnings, errors and uncaught exceptions. A test that expects some takes them out with `splice`. */
  complaints: string[];
}

interface WorkerFixtures {
  /** Where web/ is served, such as `http://127.0.0.1:4321`. It is also `baseURL`, and `/blank` is an empty page. */
  origin: string;
}

export const test = base.extend<TestFixtures, WorkerFixtures>({
  origin: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const files = sirv(webDir, { dev: true });
      const server = createServer((request, response) => {
        if (request.url === '/favicon.ico') response.writeHead(204).end();
        else if (request.url === '/blank') response.setHeader('content-type', 'text/html').end('<!doctype html>');
        else files(request, response);
      });
      await once(server.listen(0, '127.0.0.1'), 'listening');
      await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
      server.close().closeAllConnections();
    },
    { scope: 'worker' },
  ],
  baseURL: ({ origin }, use) => use(origin),
  complaints: [
    async ({ page }, use) => {
      const complaints: string[] = [];
      page.on('pageerror', (error) => complaints.push(String(error)));
      page.on('console', (message) => {
        const isComplaint = message.type() === 'error' || message.type() === 'warning';
        if (isComplaint && !DRIVER_NOISE.test(message.text())) complaints.push(message.text());
      });
      await use(complaints);
      expect(complaints, 'the console is clean').toEqual([]);
    },
    { auto: true },
  ],
});
