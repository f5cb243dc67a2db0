// The checks of `cargo xtask check-install`, which names in APP an empty app that has the packed package installed.

import { defineConfig } from '@playwright/test';
import config from '../../playwright.config.js';

export default defineConfig({ ...config, testDir: '.', testMatch: '*.check.ts', outputDir: '../../test-results' });
