import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { root } from './root.js';

/** The `.d.ts` files of `entries` and of what they import, laid out as they are under `rootDir`. */
export async function writeDeclarations(rootDir: string, entries: readonly string[], outDir: string): Promise<void> {
  const tsc = join(dirname(createRequire(import.meta.url).resolve('typescript/package.json')), 'bin', 'tsc');
  const output = ['--declaration', '--emitDeclarationOnly', '--rootDir', rootDir, '--outDir', outDir];
  const language = ['--ignoreConfig', '--noCheck', '--strict', '--module', 'nodenext', '--lib', 'es2023'];
  await promisify(execFile)(process.execPath, [tsc, ...output, ...language, ...entries], { cwd: root });
}
