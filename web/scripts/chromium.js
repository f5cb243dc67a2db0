// Finds the machine's Chromium. Run as a program, it prints the path, or nothing.

import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const folders = (process.env.PATH ?? '').split(delimiter);
const onPath = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) => folders.map((at) => join(at, name)));

/** The browser that `CHROMIUM` names, or the first on `PATH`. */
export const chromiumPath = process.env.CHROMIUM || onPath.find((path) => existsSync(path));

/** Software WebGL2 and WebGPU, so that every machine draws the same pixels, and no traffic but the tests' own. */
export const chromiumArgs = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

if (process.argv[1]?.endsWith('chromium.js')) console.log(chromiumPath ?? '');
