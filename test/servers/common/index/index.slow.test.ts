import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { beforeAll, expect, test } from 'vitest';
import { inventoryOf } from '../../../../orchestrator/host/files/inventory.js';
import { Wall } from '../../../../orchestrator/host/files/wall.js';
import { workersFor } from '../../../../orchestrator/host/workers/call-workers.js';
import { WorkerPool } from '../../../../orchestrator/host/workers/worker-pool.js';
import { CacheFiles } from '../../../../orchestrator/store/cache-files.js';
import { queryIndex } from '../../../../servers/common/index/query-index.js';
import { repository, Scratch } from '../../../support/scratch.js';

// No shipped extractor crashes or hangs on demand, so these tests give the engine one that does.
const programs = join(repository, 'dist', 'test-workers');
const facet = {
  name: 'probe',
  include: ['*.txt'],
  schema: 'CREATE TABLE texts (file INTEGER, text TEXT, pid INTEGER);',
  maxBytes: 100,
  fileTimeoutMs: 1000,
  worker: { name: 'probe', idleMs: 2000 },
};

beforeAll(() =>
  build({
    stdin: {
      contents: `import * as methods from './test/servers/common/index/probe.worker.ts';
        import { serveParent } from './orchestrator/host/workers/child.ts'; serveParent(methods);`,
      resolveDir: repository,
    },
    outfile: join(programs, 'probe.mjs'),
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
  }),
);

const pool = new WorkerPool(programs);

/** Each `view` stands for another process, with a worker of its own. */
function indexIn(scratch, { waitSeconds = 50, view = '' } = {}) {
  const area = {
    wall: new Wall(scratch.workspace, 'the workspace'),
    honoursIgnores: true,
    require() {},
    shows: () => true,
  };
  const caches = new CacheFiles();
  const { signal } = new AbortController();
  const context = {
    signal,
    progress() {},
    fs: { root: scratch.workspace, shows: () => true },
    inventory: inventoryOf(area, view),
    workers: workersFor(pool, { signal }),
    settings: { section: () => ({ waitSeconds }) },
    databases: {
      cacheFile: ({ schema }) => ({ path: join(scratch.home, 'cache', 'index.db'), schema }),
      use: (file, work) => caches.use(file, work),
    },
  };
  return () =>
    queryIndex(context, facet, ({ database, notes, isComplete }) => {
      const rows = database.all('SELECT id, path, text, pid FROM texts JOIN files ON id = file');
      return {
        rows,
        texts: Object.fromEntries(rows.map(({ path, text }) => [path, text])),
        notes: notes(),
        isComplete,
      };
    });
}

const slowFiles = (amount) => Object.fromEntries(Array.from({ length: amount }, (_, n) => [`${n}.txt`, 'slow']));

test('each change shows in the very next query, and other files are left alone', async () => {
  const scratch = new Scratch({ 'a.txt': 'one', 'keep.TXT': 'kept', 'b.md': '', 'node_modules/x/c.txt': '' });
  mkdirSync(scratch.path('empty'));
  const query = indexIn(scratch);
  const first = await query();
  const expectTexts = async (texts) => expect((await query()).texts).toEqual({ 'keep.TXT': 'kept', ...texts });
  await expectTexts({ 'a.txt': 'one' });
  for (const text of ['two', 'six', 'ten']) {
    scratch.write('a.txt', text);
    await expectTexts({ 'a.txt': text });
  }
  scratch.write('empty/deep/new.txt', 'new');
  rmSync(scratch.path('a.txt'));
  await expectTexts({ 'empty/deep/new.txt': 'new' });
  renameSync(scratch.path('empty'), scratch.path('moved'));
  await expectTexts({ 'moved/deep/new.txt': 'new' });
  scratch.write('.gitignore', 'moved/\n');
  await expectTexts({});
  rmSync(scratch.path('.gitignore'));
  await expectTexts({ 'moved/deep/new.txt': 'new' });
  writeFileSync(join(scratch.root, 'outside.txt'), 'secret');
  rmSync(scratch.path('moved/deep/new.txt'));
  symlinkSync(join(scratch.root, 'outside.txt'), scratch.path('moved/deep/new.txt'));
  await expectTexts({});
  expect((await query()).rows).toEqual(first.rows.filter(({ path }) => path === 'keep.TXT'));
});

test('files that crash, hang, fail or are too large are named, and the others are indexed', async () => {
  const scratch = new Scratch({ 'a.txt': 'a', 'b.txt': 'crash', 'c.txt': 'hang', 'd.txt': 'throw', 'e.txt': 'e' });
  const query = indexIn(scratch);
  expect(await query()).toMatchObject({
    texts: { 'a.txt': 'a', 'e.txt': 'e' },
    notes: ['[Not indexed: b.txt (it crashed the indexer), c.txt (it took more than 1 s), d.txt (It makes no sense).]'],
  });
  for (const path of ['b.txt', 'c.txt']) scratch.write(path, 'mended');
  scratch.write('d.txt', 'x'.repeat(101));
  expect(await query()).toMatchObject({
    texts: { 'b.txt': 'mended', 'c.txt': 'mended' },
    notes: ['[Not indexed: d.txt (larger than 100 B).]'],
  });
});

test('a query during a build says so, and a killed build resumes where it was', async () => {
  const scratch = new Scratch(slowFiles(20));
  const impatient = indexIn(scratch, { waitSeconds: 0.1 });
  await expect.poll(async () => (await impatient()).rows.length, { timeout: 20_000 }).toBeGreaterThan(0);
  const partial = await impatient();
  expect(partial.notes[0]).toMatch(/still being built \(\d+ of 20 files\)/);
  process.kill(partial.rows[0].pid, 'SIGKILL');
  const { rows, notes } = await indexIn(scratch)();
  expect([rows.length, notes]).toEqual([20, []]);
  expect(rows).toEqual(expect.arrayContaining(partial.rows));
});

test('two processes share one build, and a deleted or damaged cache is built again', async () => {
  const scratch = new Scratch(slowFiles(6));
  const queries = [indexIn(scratch, { view: 'a' }), indexIn(scratch, { view: 'b' })];
  for (const { rows } of await Promise.all(queries.map((query) => query())))
    expect(rows.map(({ id }) => id)).toEqual([1, 2, 3, 4, 5, 6]);

  rmSync(join(scratch.home, 'cache'), { recursive: true });
  for (const query of queries) expect((await query()).rows).toHaveLength(6);
  rmSync(join(scratch.home, 'cache'), { recursive: true });
  scratch.configure('cache/index.db', 'not a database, '.repeat(1000));
  for (const query of queries) expect((await query()).rows).toHaveLength(6);
});
