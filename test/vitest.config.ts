import { fileURLToPath } from 'node:url';
import { configDefaults, defineConfig } from 'vitest/config';

/** Suites that are slow, or need outside programs or files. Each has its own `npm run test:<name>`. */
const separateSuites = ['clients', 'conformance', 'fleet', 'install', 'programs', 'samples', 'stress'];
/** The slowest files, which `npm run test:slow` runs. */
const slowFiles = 'test/**/*.slow.test.ts';

const root = fileURLToPath(new URL('..', import.meta.url));
const shared = { root, testTimeout: process.env.GEZEL_FUZZ ? 0 : 60_000, hookTimeout: 60_000 };

export default defineConfig({
  test: {
    root,
    maxWorkers: '100%',
    reporters: ['default', './test/support/skip-reporter.ts'],
    projects: [
      {
        test: {
          ...shared,
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: [...configDefaults.exclude, slowFiles, ...separateSuites.map((name) => `test/${name}/**`)],
        },
      },
      { test: { ...shared, name: 'slow', include: [slowFiles] } },
      ...separateSuites.map((name) => ({
        test: { ...shared, name, include: [`test/${name}/**/*.test.ts`], testTimeout: 300_000 },
      })),
    ],
  },
});
