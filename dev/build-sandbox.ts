import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import type { StandardIndex } from '../orchestrator/scripts/source/shipped.js';
import { sha256 } from '../policy/audit-chain.js';
import * as standardScripts from '../sdk/script/standard/index.js';
import { writeDeclarations } from './declarations.js';
import { root } from './root.js';

const { resolve } = createRequire(import.meta.url);
const guest = 'orchestrator/scripts/guest';
const sdkEntries = {
  index: 'sdk/script/index.ts',
  checks: 'sdk/script/checks/index.ts',
  stores: 'sdk/script/stores/index.ts',
};
const common: BuildOptions = { absWorkingDir: root, bundle: true, target: 'es2023', logLevel: 'warning' };

/** `sdk/` gets what scripts import, and `sandbox/` the programs that run them. Each file stands alone. */
export async function buildSandbox(dist: string): Promise<void> {
  const outdir = join(dist, 'sandbox');
  const programs = ['node-script', 'node-program', 'quickjs-script'].map((name) => `${guest}/${name}.ts`);
  await Promise.all([
    build({ ...common, entryPoints: sdkEntries, outdir: join(dist, 'sdk'), format: 'esm' }),
    build({ ...common, entryPoints: { standard: 'sdk/script/standard/index.ts' }, outdir, format: 'esm' }),
    build({ ...common, entryPoints: [`${guest}/quickjs-prelude.ts`], outdir, format: 'iife' }),
    build({
      ...common,
      entryPoints: [...programs, 'orchestrator/scripts/source/strip-types.ts'],
      entryNames: '[name]',
      outdir,
      outExtension: { '.js': '.cjs' },
      platform: 'node',
      conditions: ['require'],
      // QuickJS's one `import()` would start Node's loader of ES modules, which takes a tenth of a short script's time.
      supported: { 'dynamic-import': false },
      banner: { js: "const moduleUrl = require('node:url').pathToFileURL(__filename).href;" },
      define: { 'import.meta.url': 'moduleUrl' },
    }),
    writeDeclarations('sdk/script', Object.values(sdkEntries), join(dist, 'sdk', 'types')),
  ]);
  copyFileSync(resolve('@jitl/quickjs-ng-wasmfile-release-sync/wasm'), join(outdir, 'quickjs.wasm'));
  const index: StandardIndex = {
    sha256: sha256(readFileSync(join(outdir, 'standard.js'), 'utf8')),
    scripts: Object.entries(standardScripts).map(([name, { meta }]) => ({ name, ...meta })),
  };
  writeFileSync(join(outdir, 'standard.json'), JSON.stringify(index));
}
