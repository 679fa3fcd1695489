import { build } from 'esbuild';
import { root } from './root.js';

const page = 'orchestrator/console/page';

/** The console's page. The editor becomes a file of its own, which loads with the first script that is opened. */
export async function buildConsole(outdir: string): Promise<void> {
  await build({
    absWorkingDir: root,
    entryPoints: [`${page}/main.tsx`, `${page}/styles/main.css`, `${page}/index.html`, `${page}/icon.svg`],
    entryNames: '[name]',
    loader: { '.html': 'copy', '.svg': 'copy' },
    outdir,
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    target: 'es2023',
    logLevel: 'warning',
  });
}
