import assert from 'node:assert';
import { execFileSync, spawn } from 'node:child_process';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { rgPath } from '@vscode/ripgrep';
import { isMinified, languageOf } from '../../servers/common/grammars/languages.js';
import { entry, interleaved, residentMegabytes, scratchEnv, startServer, timed } from './harness.js';

/** Installed with this project, at the versions of its lock file. */
const packages = [
  'zod',
  'hono',
  'ajv',
  'ai',
  '@ai-sdk',
  '@modelcontextprotocol/sdk',
  '@opentelemetry/api',
  'underscore',
];
const symbol = 'parseFormData';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Minified files are left out, since the index skips them and the floor would not. */
function copySources(workspace) {
  return packages.flatMap((name) =>
    readdirSync(here(`../../node_modules/${name}`), { recursive: true, withFileTypes: true }).flatMap((file) => {
      const source = join(file.parentPath, file.name);
      const relative = source.slice(here('../../node_modules/').length);
      const language = file.isFile() && !relative.includes('node_modules') && languageOf(file.name);
      const content = language && readFileSync(source, 'utf8');
      if (!language || isMinified(content)) return [];
      const path = join(workspace, relative);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
      return [{ path, language }];
    }),
  );
}

export default async function measure(scratch) {
  const workspace = join(scratch, 'workspace');
  const options = { cwd: workspace, env: scratchEnv(scratch) };
  const files = copySources(workspace);
  assert.ok(files.length >= 3000);
  mkdirSync(options.env.GEZEL_HOME);
  // On a busy machine too, each call has to give its whole answer.
  const settings = { index: { waitSeconds: 100 }, limits: { jobAfterMs: 120_000 } };
  writeFileSync(join(options.env.GEZEL_HOME, 'settings.json'), JSON.stringify(settings));

  let server = null;
  let peak = 0;
  const noteMemory = () => {
    peak = Math.max(peak, residentMegabytes(server.pid));
  };
  /** The time of a call, during and after which the server's memory is sampled. */
  async function watched(tool, args, expected) {
    const sampler = setInterval(noteMemory, 500);
    const elapsed = await timed(async () => {
      const reply = await server.call(tool, args);
      assert.match(reply, expected);
      assert.doesNotMatch(reply, /still being built/);
    });
    clearInterval(sampler);
    noteMemory();
    return elapsed;
  }

  const [bare, cold] = await interleaved(3, [
    () => timed(() => execFileSync(process.execPath, [here('bare-parse.mjs')], { input: JSON.stringify(files) })),
    async () => {
      await server?.stop();
      rmSync(join(options.env.GEZEL_HOME, 'cache'), { recursive: true, force: true });
      server = await startServer([entry, 'serve'], options);
      return watched('find_symbol', { name: symbol }, /function /);
    },
  ]);

  let edits = 0;
  const [changed] = await interleaved(25, [
    () => {
      const name = `added${++edits}`;
      appendFileSync(files[Math.floor((edits * files.length) / 26)].path, `\nexport function ${name}() {}\n`);
      return timed(async () =>
        assert.match(await server.call('find_symbol', { name }), new RegExp(`function ${name}`)),
      );
    },
  ]);

  const rg = () =>
    text(
      spawn(rgPath, ['--line-number', '--word-regexp', symbol], { ...options, stdio: ['ignore', 'pipe', 'ignore'] })
        .stdout,
    );
  assert.ok((await rg()).includes(symbol));
  const find = () => timed(() => server.call('find_symbol', { name: symbol }));
  await interleaved(500, [find]);
  const [found, grepped] = await interleaved(50, [find, () => timed(rg)]);
  noteMemory();

  await watched('map_repo', {}, /Most depended on/);
  const searchable = await watched('search_code', { query: 'parse form body' }, /function /);
  await watched('find_references', { name: symbol }, /exact/);
  await server.stop();

  const size = `${files.length} files`;
  return [
    { name: `cold code index, ${size}`, unit: 'ms', ours: cold, against: 'bare parsing', theirs: bare, atMost: 1.5 },
    {
      name: 'cold code index, a file',
      unit: 'ms',
      ours: cold / files.length,
      against: '300 files/s',
      theirs: 1000 / 300,
      atMost: 1,
    },
    { name: 'one changed file', unit: 'ms', ours: changed, against: 'cold index', theirs: cold, atMost: 0.01 },
    { name: `find_symbol, ${size}`, unit: 'ms', ours: found, against: 'rg', theirs: grepped, atMost: 0.1 },
    {
      name: 'first search_code, with its own index',
      unit: 'ms',
      ours: searchable,
      against: 'bare parsing',
      theirs: bare,
    },
    { name: 'serving process, most seen', unit: 'MB', ours: peak, against: 'limit', theirs: 150, atMost: 1 },
  ];
}
