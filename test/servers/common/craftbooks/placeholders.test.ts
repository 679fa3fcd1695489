import { expect, test } from 'vitest';
import {
  fillCraftbook,
  paramNotes,
  resolveParams,
  taskValues,
  unfilledIn,
} from '../../../../servers/common/craftbooks/placeholders.js';
import { toCraftbook } from '../../../../servers/common/craftbooks/validate.js';

const task = taskValues({ projectId: 'shop', num: 7 });
const properties = {
  out: { default: '{{dir}}/deck.md' },
  dir: { default: '{{task.dir}}' },
  days: { default: 7 },
  loop: { default: '{{loop}}!' },
  depth: { enum: ['low', 'high'] },
};
const book = toCraftbook({
  name: 'Book',
  paramSchema: { properties, required: ['topic', 'days'] },
  scripts: { check: 'const a = `{{out}}`;' },
  steps: [
    {
      name: 'Write',
      prompt: '{{ topic }} in {{out}} for {{task.ref}}, {{constructor}}',
      gate: { at: 'completion', scripts: [{ name: 'check', inputs: { next: ['{{days}}', '{{unknown}}'] } }] },
    },
  ],
});

test('defaults use the task, params and each other', () => {
  expect(resolveParams(book, {}, task)).toEqual({
    out: 'tasks/7/deck.md',
    dir: 'tasks/7',
    days: '7',
    loop: '{{loop}}!',
  });
  expect(resolveParams(book, { dir: 'mine' }, task).out).toBe('mine/deck.md');
});

test('values stay text, unknown names stay as written, and code is not filled', () => {
  const filled = fillCraftbook(book, { ...resolveParams(book, { topic: '$& {{days}} "' }, task), ...task });
  expect(filled.steps[0].prompt).toBe('$& {{days}} " in tasks/7/deck.md for shop/7, {{constructor}}');
  expect(filled.steps[0].gate.scripts[0].inputs).toEqual({ next: ['7', '{{unknown}}'] });
  expect(unfilledIn(filled.steps[0].gate)).toEqual(['unknown']);
  expect(filled.scripts).toEqual(book.scripts);
  expect(book.steps[0].prompt).toContain('{{out}}');
});

test('notes missing, misspelt and unlisted params', () => {
  expect(paramNotes(book, { dais: '1', depth: 'deep' })).toEqual([
    'The param topic is required, and was not given.',
    'The craftbook declares no param dais. Did you mean days?',
    'The param depth should be one of: low, high.',
  ]);
});
