import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect } from 'vitest';
import { pdf, textAt } from '../support/documents.js';
import { Connection } from '../support/gateway.js';

/** An install may have to download everything. */
export const timeout = 900_000;

/** With the user's own npm settings and cache, but not those that `npm run` took from this repository's .npmrc. */
export async function npm(cwd, ...args) {
  const { npm_config_ignore_scripts, npm_config_local_prefix, ...env } = process.env;
  const options = { cwd, env: { ...env, npm_config_prefer_offline: 'true', npm_config_audit: 'false' } };
  return (await promisify(execFile)(process.execPath, [process.env.npm_execpath, ...args], options)).stdout;
}

/** On disk, as `du` counts it. */
export function megabytesIn(folder) {
  const sizes = readdirSync(folder, { recursive: true }).map((path) => lstatSync(join(folder, path)));
  return Math.round(sizes.reduce((sum, { blocks, size }) => sum + Math.max(blocks * 512, size), 0) / 1e6);
}

const script = `
  import { defineScript, gezel } from 'gezel-mcp/sdk';
  export const meta = defineScript({
    name: 'measure',
    description: 'Measure the note.',
    outputs: { length: { type: 'number', description: 'In characters.' } },
    requires: ['workspace.read'],
  });
  gezel.output({ length: (await gezel.fs.read('note.txt')).length });`;

/** What a new user does first. `args` start the server of the package whose command is `entry`. */
export async function expectItWorks(scratch, entry, args = [entry, 'serve']) {
  scratch.write('note.txt', 'hello\n');
  scratch.write('lib.ts', 'export function greet() {}\n');
  scratch.write('report.pdf', pdf([textAt(72, 72, 'Sales rose in May.')]));
  scratch.write('measure.ts', script);
  const parameters = { command: process.execPath, args, cwd: scratch.workspace, env: scratch.env };
  const { ok, toolNames } = await new Connection().open(scratch, new StdioClientTransport(parameters));
  expect(await toolNames()).toContain('read_file');
  expect(await ok('grep_files', { pattern: 'hello' })).toContain('note.txt');
  expect(await ok('outline_file', { path: 'lib.ts' })).toContain('greet');
  expect(await ok('read_doc_as_markdown', { path: 'report.pdf' })).toContain('Sales rose in May.');

  const ran = await scratch.run(process.execPath, [entry, 'script', 'run', 'measure.ts', '--json']);
  expect(JSON.parse(ran.stdout)).toMatchObject({ output: { length: 6 } });

  const { stdout } = scratch.spawn(process.execPath, [entry, 'console', '--no-open', '--json']);
  const [line] = await once(createInterface({ input: stdout }), 'line', { signal: AbortSignal.timeout(30_000) });
  const { url } = JSON.parse(line);
  const [, source] = (await (await fetch(url)).text()).match(/<script[^>]* src="([^"]+)"/);
  expect((await fetch(new URL(source, url))).headers.get('content-type')).toContain('javascript');
}
