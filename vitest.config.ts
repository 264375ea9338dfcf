import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/browser/**'],
    globalSetup: 'test/support/scratch.ts',
    // Test files share a process, so the engine is loaded and optimised once. A file leaves no global state changed.
    isolate: false,
    // A larger young generation spares most garbage collections.
    execArgv: ['--min-semi-space-size=64', '--single-threaded-gc'],
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
