import { expect, test } from 'vitest';
import { ledgerStore, logStore, rosterStore } from '../../../sdk/script/stores/index.js';

const now = () => '2026-03-04T10:00:00.000Z';

function memoryFs(files = {}) {
  const read = async (path) => files[path] ?? Promise.reject(new Error('No file'));
  return { files, read, write: async (path, content) => Object.assign(files, { [path]: content }) };
}

test('a log keeps appends that are made at once, and counts its streak', async () => {
  const fs = memoryFs();
  const log = logStore(fs, 'log.json', { now });
  await Promise.all(
    ['01', '03', '04'].map((day) => log.append({ kind: day === '01' ? 'a' : 'b', at: `2026-03-${day}T09:00:00Z` })),
  );
  expect(await log.stats()).toMatchObject({ total: 3, byKind: { a: 1, b: 2 }, streakDays: 2, daysActive: 3 });
  expect(await log.list({ since: '2026-03-03T09:00:00Z', limit: 1 })).toEqual([
    { kind: 'b', at: '2026-03-04T09:00:00Z' },
  ]);
  expect(fs.files['log.json']).toMatch(/^\{\n {2}"version": 1,\n.*\}\n$/s);
});

test("a roster numbers its records, keeps their history, and holds to the file's stages", async () => {
  const fs = memoryFs();
  const roster = rosterStore(fs, 'r.json', { stages: ['new', 'won'], now });
  await roster.add({ id: 'rec-7' });
  expect((await roster.add({ fields: { a: 1 } })).id).toBe('rec-8');
  await roster.update('rec-8', { fields: { b: 2 }, note: 'called' });
  const { fields, history } = await roster.transition('rec-8', 'won');
  expect([fields, history.map(({ from, to }) => `${from}>${to}`)]).toEqual([
    { a: 1, b: 2 },
    ['null>new', 'new>new', 'new>won'],
  ]);
  expect(await rosterStore(fs, 'r.json', { stages: ['other'] }).counts()).toEqual({ new: 1, won: 1 });
  await expect(roster.transition('rec-7', 'lost')).rejects.toThrow('Unknown stage');
  await expect(roster.add({ id: 'rec-7' })).rejects.toThrow('already has');
});

test('a ledger adds up whole cents', async () => {
  const ledger = ledgerStore(memoryFs(), 'l.json', { now });
  await ledger.add({ amountCents: 500, kind: 'in', category: 'sales', at: '2026-02-01T00:00:00Z' });
  expect((await ledger.add({ amountCents: 120, kind: 'out', category: 'post' })).id).toBe('ledger-2');
  expect(await ledger.totals()).toMatchObject({ netCents: 380, count: 2, byMonth: { '2026-03': { outCents: 120 } } });
  await expect(ledger.add({ amountCents: 1.5, kind: 'in', category: 'a' })).rejects.toThrow('positive integer');
});

test('a store never overwrites a file that it could not read', async () => {
  const fs = memoryFs({ bad: '{', newer: '{"version": 2}' });
  await expect(logStore(fs, 'bad').append({ kind: 'a' })).rejects.toThrow('not valid JSON');
  await expect(logStore(fs, 'newer').append({ kind: 'a' })).rejects.toThrow('version 2');
  const denied = {
    ...fs,
    read: () => Promise.reject(Object.assign(new Error('Denied'), { code: 'CAPABILITY_DENIED' })),
  };
  await expect(logStore(denied, 'other').append({ kind: 'a' })).rejects.toThrow('Denied');
  expect(fs.files).toEqual({ bad: '{', newer: '{"version": 2}' });
});
