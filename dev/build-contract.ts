import { join } from 'node:path';
import { build } from 'esbuild';
import { writeDeclarations } from './declarations.js';
import { root } from './root.js';

const entry = 'sdk/toolset-contract.ts';

/** The export `gezel-mcp/toolset`. */
export async function buildToolsetContract(folder: string): Promise<void> {
  await Promise.all([
    build({
      absWorkingDir: root,
      entryPoints: [entry],
      outfile: join(folder, 'index.js'),
      bundle: true,
      packages: 'external',
      format: 'esm',
      target: 'node20.19',
      logLevel: 'warning',
    }),
    writeDeclarations('sdk', [entry], join(folder, 'types')),
  ]);
}
