import { defineConfig } from 'vitest/config';

const limits = { testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      { test: { name: 'main', include: ['test/**/*.test.js'], exclude: ['test/interop/**'], ...limits } },
      { test: { name: 'interop', include: ['test/interop/**/*.test.js'], ...limits } },
    ],
  },
});
