// The checks of `cargo xtask check-shared`, which names its folder in SHARED.

import { defineConfig } from '@playwright/test';
import config from '../../playwright.config.js';

export default defineConfig({ ...config, testDir: '.', testMatch: '*.check.ts', outputDir: '../../test-results' });
