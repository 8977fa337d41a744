import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/seed.ts',
    // Each test already fills the cores with the engine's workers.
    fileParallelism: false,
    env: { TF_CPP_MIN_LOG_LEVEL: '2' },
    testTimeout: 240_000,
    hookTimeout: 120_000,
  },
});
