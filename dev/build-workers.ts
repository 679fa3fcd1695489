import { basename, join } from 'node:path';
import { build } from 'esbuild';
import { root } from './root.js';
import { sourcesEndingIn } from './source-files.js';

/** Each `NAME.worker.ts` becomes the program `workers/NAME.mjs`, which serves the functions that the file exports. */
export async function buildWorkers(dist: string): Promise<void> {
  const sources = sourcesEndingIn('servers', '.worker.ts');
  const names = sources.map((source) => basename(source));
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw new Error(`Two workers are named ${repeated}.`);
  await Promise.all(sources.map((source) => buildWorker(source, join(dist, 'workers', `${basename(source)}.mjs`))));
}

async function buildWorker(source: string, outfile: string): Promise<void> {
  const contents = `
    import * as methods from './servers/${source}.worker.ts';
    import { serveParent } from './orchestrator/host/workers/child.ts';
    serveParent(methods);`;
  await build({
    stdin: { contents, resolveDir: root },
    outfile,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    target: 'node20.19',
    logLevel: 'warning',
  });
}
