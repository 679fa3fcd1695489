import { expect, onTestFinished, test } from 'vitest';
import { startFleet } from '../../fleet/fleet.js';
import { lacksPostgres, startPostgres } from '../../support/postgres.js';
import { lacks } from '../../support/scratch.js';
import { call } from '../../support/scripted-model.js';
import { mebibyte, smallHeap, sparse } from './excess.js';

const make = (name, mebibytes) => call('run_shell', { command: `head -c ${mebibytes * mebibyte} /dev/zero > ${name}` });

const scripts = {
  'One call': ({ turn, last }) => (turn === 0 ? make('one', 11) : last),
  'One delivery': ({ turn }) => (turn < 4 ? make(`part${turn}`, 9) : 'Made.'),
  Nothing: () => 'Fine.',
};

test.skipIf(lacksPostgres || lacks('git'))('only so much travels between a hub and its worker', async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.remove());
  const script = (request) => scripts[request.messages[0].text](request);
  const fleet = await startFleet(postgres, script, { allow: ['write', 'exec'], env: smallHeap });
  await fleet.startWorker();
  const answerTo = async (prompt) =>
    fleet.call('collect_results', { ids: [await fleet.spawn(prompt)], timeoutMs: 90_000 });

  expect.soft(await answerTo('One call')).toContain('at most 10 MiB can travel');
  expect.soft(await answerTo('One delivery')).toContain('at most 24 MiB can travel');
  expect(await answerTo('Nothing')).toContain('Fine.');
  sparse(fleet.scratch, 'huge', 101 * mebibyte);
  expect(await answerTo('Nothing')).toContain('at most 100 MiB can travel');
});
