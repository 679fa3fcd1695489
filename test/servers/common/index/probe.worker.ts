import { indexer } from '../../../../servers/common/index/worker/indexer.js';

/** Keeps each file's text, unless that text is an order to misbehave. */
export const updateIndex = indexer({
  async extract({ bytes }) {
    const text = bytes.toString();
    if (text === 'crash') process.exit(3);
    if (text === 'hang') Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    if (text === 'throw') throw new Error('It makes no sense.');
    if (text === 'slow') await new Promise((resolve) => setTimeout(resolve, 100));
    return text;
  },
  store: (database, { id }, text) => database.run('INSERT INTO texts VALUES (?, ?, ?)', id, text, process.pid),
  forget: (database, id) => database.run('DELETE FROM texts WHERE file = ?', id),
});
