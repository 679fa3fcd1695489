import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { developer, pageBook } from '../support/crew-story.js';
import { lacksPostgres, startPostgres } from '../support/postgres.js';
import { lacks, writeWithFolders } from '../support/scratch.js';
import { startFleet } from './fleet.js';

const patiently = { timeout: 60_000, interval: 250 };

describe.skipIf(lacksPostgres || lacks('git'))('a task step on a fleet', () => {
  let postgres = {};
  beforeAll(async () => {
    postgres = await startPostgres();
  });
  afterAll(() => postgres.remove());

  async function runBook(book) {
    const fleet = await startFleet(postgres, developer, { allow: ['write'] });
    writeWithFolders(join(fleet.scratch.home, 'craftbooks', 'page.json'), JSON.stringify(book));
    await fleet.startWorker();
    const [ref] = (await fleet.call('invoke_craftbook', { craftbookId: 'page', dispatch: true })).match(/\S+\/\d+/);
    await expect.poll(() => fleet.call('check_workers'), patiently).toContain('done');
    const results = fleet.requests.at(-1).messages.filter(({ role }) => role === 'tool');
    const history = await fleet.scratch.json(['history', '--limit', '100']);
    const writers = history.filter(({ tool }) => tool === 'append_to_file').map(({ caller }) => caller);
    return { ...fleet, ref, writers, results: results.map(({ text }) => text) };
  }

  test("is held by its gate, which sees the worker's files", async () => {
    const { scratch, call, ref, results, writers } = await runBook(pageBook);
    expect(writers).toEqual(Array(2).fill(expect.stringMatching(/^developer@/)));
    expect(results[1]).toContain('rejected attempt 1');
    expect(await call('get_task', { ref })).toContain('is complete');
    expect(scratch.read('page.md')).toBe('A fine shop.\nPrice: 3\n');
  });

  test('stays at the hub if it has hooks, so that they hold', async () => {
    const hooks = [{ phase: 'PreToolUse', matcher: 'append_to_file', decision: 'deny' }];
    const { results, writers } = await runBook({ ...pageBook, hooks });
    expect(results[0]).toContain('Refused by a hook');
    expect(writers).toEqual(['developer', 'developer']);
  });
});
