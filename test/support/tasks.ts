import { gatewayWith } from './gateway.js';

export const description = 'A task under test, described in enough words to be taken.';

/** A completion gate that holds until `file` has "ok" in it. */
export const gateOn = (file, more = {}) => ({
  at: 'completion',
  checks: [{ kind: 'contains', file, pattern: 'ok' }],
  ...more,
});

export const end = { name: 'end', terminal: true };

/** Adds short ways to drive tasks to a connection. */
export function withTasks(gateway, scratch = gateway.scratch) {
  const refIn = (text) => text.match(/^\S+\/\d+/)[0];
  let books = 0;
  return Object.assign(gateway, {
    create: async (steps, more) => refIn(await gateway.ok('create_task', { title: 'T', description, steps, ...more })),
    /** Starts a whole craftbook document. */
    async start(book, more) {
      const craftbookId = `book-${++books}`;
      scratch.configure(`craftbooks/${craftbookId}.json`, { name: craftbookId, ...book });
      return refIn(await gateway.ok('invoke_craftbook', { craftbookId, ...more }));
    },
    record: async (ref) => JSON.parse(await gateway.ok('get_task', { ref, json: true })),
    advance: (ref, stepId, more) => gateway.ok('advance_task_step', { ref, stepId, ...more }),
    held: (ref, stepId, more) => gateway.fails('advance_task_step', { ref, stepId, ...more }),
  });
}

export const taskGateway = async (files, options) => withTasks(await gatewayWith(files, options));

/** For a client's `answer`. */
export const agree = () => ({ action: 'accept', content: { decision: 'once' } });
