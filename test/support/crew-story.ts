import { byName, turns } from './agents.js';
import { call } from './scripted-model.js';

/** One step, whose gate wants a price on the page. */
export const pageBook = {
  id: 'page',
  name: 'Page',
  steps: [
    {
      id: 'write',
      name: 'Write',
      prompt: 'Write page.md.',
      suggestedRole: 'developer',
      terminal: true,
      gate: { at: 'completion', checks: [{ kind: 'contains', file: 'page.md', pattern: 'Price' }] },
    },
  ],
};

const append = (content) => call('append_to_file', { path: 'page.md', content, create: true });
const everything = ({ messages }) => messages.map(({ text }) => text).join('\n');
const advance = ({ messages }) => {
  const [ref] = messages[0].text.match(/[\w-]+\/\d+/);
  return call('advance_task_step', { ref, stepId: 'write' });
};

/** Makes its calls one a turn, but those after `'wait'` only once it has been sent an answer. */
const waiting =
  (...plan) =>
  (request) => {
    const done = request.messages.filter(({ role }) => role === 'tool').length;
    const mustWait = done >= plan.indexOf('wait') && !everything(request).includes('has finished, and answers');
    const next = mustWait ? 'Waiting.' : plan.filter((entry) => entry !== 'wait')[done];
    return typeof next === 'function' ? next(request) : next;
  };

export const developer = turns(
  append('A fine shop.\n'),
  advance,
  append('Price: 3\n'),
  advance,
  'The page is written.',
);

/** A meester starts a project, whose voorman has a developer write a page and a reviewer look at it. */
export const crewStory = byName({
  Meester: waiting(call('start_project', { name: 'Shop' }), 'wait', 'The shop is ready.'),
  Voorman: waiting(
    call('invoke_craftbook', { craftbookId: 'page' }),
    'wait',
    call('consult_reviewer', { question: 'Is page.md good?' }),
    call('set_task_status', { ref: 'shop/1', status: 'complete' }),
    'The page is written and reviewed.',
  ),
  Developer: developer,
  Reviewer: turns(call('read_file', { path: 'page.md' }), ({ last }) => (last.includes('Price') ? 'Good.' : 'Bad.')),
});
