// node scripts/bundle.js [--dev] ENTRY...: bundles src/ENTRY/index.ts into dist/ENTRY.js. `cargo xtask web` runs it.

import { parseArgs } from 'node:util';
import { build } from 'esbuild';

const { values, positionals } = parseArgs({ options: { dev: { type: 'boolean' } }, allowPositionals: true });

await build({
  entryPoints: positionals.map((entry) => ({ in: `src/${entry}/index.ts`, out: entry })),
  outdir: 'dist',
  bundle: true,
  format: 'esm',
  target: 'es2022',
  external: ['three'],
  loader: { '.gz': 'base64' },
  minify: !values.dev,
  sourcemap: values.dev ? 'inline' : false,
  logLevel: 'warning',
});
