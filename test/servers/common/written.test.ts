import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ToolError } from '../../../sdk/errors.js';
import { citationsResolve } from '../../../sdk/script/checks/index.js';
import { loadChain } from '../../../servers/chains/chain-files.js';
import { parseCraftbook } from '../../../servers/common/craftbooks/forms.js';
import { paramNotes } from '../../../servers/common/craftbooks/placeholders.js';
import { readSkill } from '../../../servers/common/skills/skill-files.js';
import { firstTick } from '../../../servers/common/tasks/cron.js';
import { bookOfSkill } from '../../../servers/tasks/craftbooks/skill-book.js';
import { summaryOf } from '../../../servers/tasks/craftbooks/summary.js';
import { TypeLibrary } from '../../../servers/team/types/library.js';
import { holds } from '../../support/property.js';

const folderWith = (text) => ({
  stat: async () => ({ size: text.length }),
  read: async () => Buffer.from(text),
  list: async () => ({ entries: [{ name: 'a.json' }] }),
  locate: (absolute) => ({ absolute }),
});

const readers = {
  craftbook: async (text) => summaryOf(await parseCraftbook(text)),
  skill: async (text) => bookOfSkill(await readSkill(folderWith(text), 'a/SKILL.md')),
  chain: (text) => loadChain(folderWith(text), 'a'),
  type: (text) =>
    new TypeLibrary({ gilde: { projectTypes: [] }, folders: { ofHome: () => folderWith(text) } }).require('a'),
  schedule: async (text) => firstTick(text),
};

test.each([
  ['craftbook', '---\nname: A\nb: &c [1]\n---\n## Step: s\n```yaml\ndeliverable: { path: a.md }\n```\nDo {{it}}.\n'],
  ['craftbook', '{"name": "A", "steps": [{"name": "s", "next": "s", "gate": {"scripts": [{"name": "g"}]}}]}'],
  ['skill', '---\nname: a\ntriggers: [b, c]\nd:\n  e: &f g\n  h: *f\n---\n## Step 1\n```sh\nls\n```\n## Step 2\n'],
  ['chain', '{"parameters": [{"name": "a"}], "steps": [{"tool": "t", "arguments": {"command": "echo \\"{{a}}\\""}}]}'],
  ['type', '{"name": "A", "gezels": [{"role": "cook"}], "schedules": [{"craftbook": "b", "cron": "@daily"}]}'],
  ['schedule', '*/5 1,2 L JAN-MAR MON#2'],
])('a damaged %s is read, or refused in a few clear words', async (kind, sound) => {
  await readers[kind](sound);
  const marks = fc.constantFrom(...'{}[]"\':,*&#-?|\n\t\0 0', '```', '{{', '---\n', 'null', '"__proto__":', '');
  const edit = fc.tuple(fc.nat(sound.length), fc.nat(3), marks, fc.constantFrom(1, 1, 1, 1, 2, 300));
  await holds(
    fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), async (edits) => {
      const text = edits.reduce(
        (was, [at, cut, mark, times]) => was.slice(0, at) + mark.repeat(times) + was.slice(at + cut),
        sound,
      );
      await readers[kind](text).catch((error) => {
        expect(error).toBeInstanceOf(ToolError);
        expect(error.message).not.toMatch(/undefined|call stack|\[object|.{2000}/);
      });
    }),
    100,
  );
});

test.each([
  ['craftbook', `---\n${'a: '.repeat(7000)}\n---\n## Step: s`, /The craftbook is invalid\. Line 2: not valid YAML/],
  ['craftbook', '---\nname: a\nname: b\n---\n## Step: s', 'Line 3: not valid YAML: Map keys must be unique'],
  ['skill', '---\na:\n  b: *c\n---\n', 'a/SKILL.md, line 2: Unresolved alias'],
  ['skill', `---\na:\n  b: ${'[a, b]'.repeat(5000)}\n---\n`, 'a/SKILL.md, line 3'],
  ['chain', '{}', 'a.json: steps: is missing.'],
  ['chain', `{"steps": [{"tool": "t", "${'x'.repeat(9000)}": 1}]}`, /steps\[0\]: has no field "x{79}…"/],
  ['type', '{"nmae": "A"}', 'name: is missing. Is "nmae" a slip for it?'],
])('a %s that fuzzing found is refused with its place (%#)', async (kind, text, refusal) => {
  await expect(readers[kind](text)).rejects.toThrow(refusal);
});

test('choices that are objects are shown as JSON', () => {
  const paramSchema = { properties: { a: { enum: [{ toString: 1 }] } } };
  expect(paramNotes({ paramSchema }, { a: 'b' })).toEqual(['The param a should be one of: {"toString":1}.']);
});

test('a citation of many colons is checked like any other', async () => {
  const folder = { read: async () => `[a](b/${':'.repeat(400_000)}c) [d](e/f.md:3)`, list: async () => ['e/f.md'] };
  expect((await citationsResolve(folder, 'report.md')).resolved).toEqual(['e/f.md']);
});

test.each([
  ['white space', `(source: a${'\ufeff'.repeat(400_000)}b`],
  ['unclosed sources', ' (source: a/b'.repeat(40_000)],
  ['backticks', '`'.repeat(400_000)],
])('a citation is found after a long run of %s', async (_, run) => {
  const folder = { read: async () => `${run}\n(source: e/f.md )`, list: async () => ['e/f.md'] };
  expect((await citationsResolve(folder, 'report.md')).resolved).toEqual(['e/f.md']);
});
