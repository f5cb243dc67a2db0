// Finds the machine's Chromium. Run as a program, it prints the path, or nothing.

import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const folders = (process.env.PATH ?? '').split(delimiter);
const onPath = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) => folders.map((at) => join(at, name)));

/** The browser that `CHROMIUM` names, or the first on `PATH`. */
export const chromiumPath = process.env.CHROMIUM || onPath.find((path) => existsSync(path));

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(chromiumPath ?? '');
