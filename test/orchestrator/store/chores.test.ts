import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ChoreQueue } from '../../../orchestrator/store/chores.js';
import { migrations } from '../../../orchestrator/store/migrations.js';
import { openRecords } from '../../../orchestrator/store/shared-database.js';
import { Scratch } from '../../support/scratch.js';

const chore = { project: 'shop', key: 'nightly', tool: 'tick', arguments: '{}', caller: '{}' };

function twoProcesses() {
  const path = join(new Scratch().root, 'gezel.db');
  return [0, 1].map(() => {
    const database = openRecords(path, migrations);
    onTestFinished(() => database.close());
    return new ChoreQueue(database);
  });
}

test('a due chore goes to one process, and to another once its lease has run out', () => {
  const [first, second] = twoProcesses();
  first.put({ ...chore, key: 'tomorrow' }, Date.now() + 86_400_000);
  first.put(chore, 0);
  const held = first.take(60_000);
  expect(held).toMatchObject({ key: 'nightly', attempts: 1 });
  expect(second.take(60_000)).toBeUndefined();

  first.postpone(held, 0);
  expect(second.take(0)).toMatchObject({ key: 'nightly', attempts: 2 });
  first.finish(held);
  expect(second.take(60_000)).toMatchObject({ key: 'nightly', attempts: 3 });
});

test('a chore that schedules itself again is not removed when it finishes', () => {
  const [queue] = twoProcesses();
  queue.put(chore, 0);
  const held = queue.take(60_000);
  queue.put(chore, 1234);
  queue.finish(held);
  expect(queue.nextDueAt()).toBe(1234);
});
