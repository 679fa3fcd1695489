import { describe, expect, test } from 'vitest';
import { eras, gatewayWith } from '../../support/gateway.js';
import { lacks, Scratch } from '../../support/scratch.js';
import { call, startScriptedModel } from '../../support/scripted-model.js';

const colour = { question: 'Which colour?', choices: ['Red', 'Green, dark', 'Blue'] };
const idIn = (text) => text.match(/^Answer needed: (ask_\w+)/)[1];

describe.each(eras)('by elicitation, %s', (era) => {
  test('a form is answered with a choice, several, words, a refusal or nothing', async () => {
    const answers = [
      { action: 'accept', content: { choice: 'Blue' } },
      { action: 'accept', content: { choice1: true, choice2: false, choice3: true, answer: 'and white' } },
      { action: 'decline' },
      { action: 'accept', content: {} },
    ];
    const { ok, fails, questions, scratch } = await gatewayWith({}, { era, answer: () => answers.shift() });

    expect(await ok('ask_user_question', { ...colour, allowWriteIn: false, taskRef: 'work/1' })).toBe(
      'The user chose: Blue',
    );
    expect(questions[0].message).toContain('Which colour?\nAbout the task work/1.');
    expect(questions[0].requestedSchema).toMatchObject({
      properties: { choice: { enum: colour.choices } },
      required: ['choice'],
    });
    expect(await ok('ask_user', { ...colour, multiSelect: true })).toBe(
      'The user chose: Red\nThe user chose: Blue\nThe user answered: and white',
    );
    expect(await fails('ask_user', { prompt: 'Why?' })).toBe('The user chose not to answer.');
    const id = idIn(await fails('ask_user', colour));
    expect(await scratch.json(['questions'])).toMatchObject([
      { id, question: 'Which colour?', choices: colour.choices },
    ]);
  });
});

test('without elicitation, gezel answer settles a question once, and never an approval', async () => {
  const { ok, fails, pending, scratch } = await gatewayWith({}, { args: [] });
  const strict = { ...colour, allowWriteIn: false };
  const id = idIn(await fails('ask_user_question', strict));
  expect(idIn(await fails('ask_user_question', strict))).toBe(id);
  const approval = await pending('write_file', { path: 'a.txt', content: 'a' });
  expect((await scratch.json(['approvals'])).map((each) => each.id)).toEqual([approval]);
  expect((await scratch.cli(['answer', approval, 'y'])).stderr).toContain('is not a question');

  expect((await scratch.cli(['answer', id, 'bleu'])).stderr).toContain('Did you mean Blue?');
  expect((await scratch.cli(['answer', id, '1,3'])).stderr).toContain('Pick only one');
  expect((await scratch.cli(['answer', id, 'green,', 'dark'])).status).toBe(0);
  expect(await ok('job_wait', { id })).toBe('The user chose: Green, dark');
  expect(idIn(await fails('ask_user_question', strict))).not.toBe(id);
  expect(await fails('ask_user_question', { choices: ['a'] })).toBe('Give the question to ask.');
  expect(scratch.exists('a.txt')).toBe(false);
});

test.skipIf(lacks('script'))('gezel run asks on its terminal, again after an answer that does not fit', async () => {
  const scratch = new Scratch();
  const model = await startScriptedModel(({ turn, last }) =>
    turn === 0 ? call('ask_user', { ...colour, allowWriteIn: false }) : `Heard: ${last}`,
  );
  scratch.defer(model.stop);
  scratch.configure('settings.json', model.settings);
  const { stdout, status } = await scratch.terminal(['run', 'Paint it'], '7\n3\n');
  expect(stdout).toContain('2. Green, dark');
  expect(stdout).toContain('Pick from the choices');
  expect(stdout).toContain('Heard: The user chose: Blue');
  expect(status).toBe(0);
});
