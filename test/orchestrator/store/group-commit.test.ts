import { expect, test } from 'vitest';
import { GroupCommit } from '../../../orchestrator/store/group-commit.js';
import { Database } from '../../../orchestrator/store/sqlite.js';

test('a write that fails costs the others in its group nothing, and each is kept once', async () => {
  const database = new Database(':memory:', { busyTimeoutMs: 0 });
  database.exec('CREATE TABLE notes (text TEXT NOT NULL)');
  const commits = new GroupCommit(() => database);
  const writes = ['a', null, 'b'].map((text) => commits.add(() => database.run('INSERT INTO notes VALUES (?)', text)));
  const fates = await Promise.allSettled(writes);
  expect(fates.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
  expect(database.all('SELECT text FROM notes').map(({ text }) => text)).toEqual(['a', 'b']);
});
