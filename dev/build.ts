import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { sha256 } from '../policy/audit-chain.js';
import { buildConsole } from './build-console.js';
import { buildToolsetContract } from './build-contract.js';
import { writeLicences } from './build-licences.js';
import { buildManifest } from './build-manifest.js';
import { buildSandbox } from './build-sandbox.js';
import { buildVendor, vendorImports } from './build-vendor.js';
import { buildWorkers } from './build-workers.js';
import { root } from './root.js';
import { warmCodeCache } from './warm-code-cache.js';

/** What start-up or a first call needs goes into the bundle, and so into the code cache. Other packages load at first use. */
const bundledPackages =
  /^(zod|jsonc-parser|picomatch|ignore|diff|which|isexe|@opentelemetry\/api|@modelcontextprotocol\/(server|core))(\/|$)/;

const dist = join(root, 'dist');
const common: BuildOptions = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20.19',
  logLevel: 'warning',
  logOverride: { 'empty-glob': 'silent' },
};

const externalPackages: Plugin = {
  name: 'external packages',
  setup({ onResolve }) {
    onResolve({ filter: /^@modelcontextprotocol\/server\/_shims$/ }, () => ({
      path: join(root, 'orchestrator/mcp/default-validator.ts'),
    }));
    onResolve({ filter: /^[@a-z][^:]*$/ }, ({ path }) =>
      bundledPackages.test(path) ? undefined : { path, external: true },
    );
  },
};

/** The bundle is one function, which the launcher compiles and calls. Returns its hash. */
async function writeBundle(): Promise<string> {
  const { outputFiles } = await build({
    ...common,
    entryPoints: ['orchestrator/cli/main.ts'],
    write: false,
    plugins: [vendorImports('./vendor'), externalPackages],
    mainFields: ['module', 'main'],
    // It takes a third off the source, which every start reads and holds.
    minify: true,
    lineLimit: 200,
    // A cached script cannot use import(). Node loads ES modules through require() from 20.19 on.
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': '__filename' },
    banner: { js: '(function (module, require, __filename) { "use strict";' },
    footer: { js: '})' },
  });
  // All ASCII, so that V8 holds the source in one byte a character.
  const source = (outputFiles[0]?.text ?? '').replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  writeFileSync(join(dist, 'main.cjs'), source);
  return sha256(source).slice(0, 12);
}

rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
const [hash, manifest] = await Promise.all([
  writeBundle(),
  buildManifest(),
  buildWorkers(dist),
  buildConsole(join(dist, 'console')),
  buildVendor(join(dist, 'vendor')),
  buildToolsetContract(join(dist, 'toolset')),
  buildSandbox(dist),
]);
writeLicences(join(dist, 'THIRD-PARTY-LICENSES.txt'));
writeFileSync(join(dist, 'manifest.json'), JSON.stringify(manifest));
await build({
  ...common,
  entryPoints: ['orchestrator/cli/launcher.ts'],
  outfile: join(dist, 'gezel.cjs'),
  banner: { js: '#!/usr/bin/env node' },
  define: { BUNDLE_HASH: JSON.stringify(hash) },
});
await warmCodeCache(join(dist, 'gezel.cjs'));
