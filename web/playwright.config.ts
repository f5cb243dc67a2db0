import { defineConfig } from '@playwright/test';
import { chromiumPath } from './scripts/chromium.js';

/** Software WebGL2 and WebGPU, so that every machine draws the same pixels, and no traffic but the tests' own. */
const args = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

export default defineConfig({
  testDir: 'tests',
  testMatch: '**/*.test.ts',
  // The software GPU already uses every core.
  workers: 1,
  timeout: 120_000,
  reporter: 'list',
  use: { viewport: { width: 640, height: 480 }, launchOptions: { executablePath: chromiumPath, args } },
});
