import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatCraftbook, parseCraftbook } from '../../../../servers/common/craftbooks/forms.js';
import { toCraftbook } from '../../../../servers/common/craftbooks/validate.js';
import { holds } from '../../../support/property.js';

const pieces = [
  ...['\n', '\n\n', '\r\n', '\r', ' ', '\t', '    ', '\u2028', '\u00a0', '\ufeff', '\u0085', '\ud800', '\0'],
  ...['```', '````', '~~~', '```yaml\n', '---', '...', '## Step: x', '## Script: y', '# Title', '{{a}}', '{'],
  ...['word', 'a: b', '- ', '#', '"', "'", '\\', '|', 'null', '1.0', 'é', '😀'],
];
const text = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join(''));
const name = text.filter((value) => /\S/.test(value));
const unknownFields = fc.dictionary(
  fc.constantFrom('entry', 'extra', 'x y', '---', '1', '<<'),
  fc.oneof(text, fc.constantFrom(null, true, 1.5, [], {}, { deep: [null, 'no'] })),
  { maxKeys: 2 },
);
const withUnknown = (fields, requiredKeys) =>
  fc.tuple(fc.record(fields, { requiredKeys }), unknownFields).map(([known, others]) => ({ ...others, ...known }));
const gate = text.map((pattern) => ({ at: 'completion', checks: [{ kind: 'contains', file: 'a.md', pattern }] }));
const step = withUnknown({ name, prompt: text, description: text, gate }, ['name']);
const scripts = fc.dictionary(fc.oneof(fc.constant('check'), text), text, { maxKeys: 2 });
const steps = fc.array(step, { minLength: 1, maxLength: 3 });
const documents = withUnknown({ name, description: text, plan: text, steps, scripts }, ['name', 'steps']);

test('any book comes back the same from both forms, also through a UTF-8 file', () =>
  holds(
    fc.asyncProperty(documents, async (document) => {
      const book = toCraftbook(document);
      for (const form of ['json', 'markdown']) {
        const saved = Buffer.from(await formatCraftbook(book, form)).toString();
        expect(await parseCraftbook(saved)).toEqual(book);
      }
    }),
    250,
  ));

const written = `---
name: Weekly report
entry: draft
version: 2
command:
---
Sums up the week.

## Step: Draft
\`\`\`yaml
suggestedRole: copywriter
next:
\`\`\`
Write it like this:

\`\`\`md
## Step: not a step
\`\`\`

## Step: Draft
Once more.

## Script: check
A remark.
\`\`\`ts
gezel.output({});
\`\`\`
`;

test.each([
  ['as it is', written],
  ['with a BOM and CRLF', `\ufeff${written.replaceAll('\n', '\r\n')}`],
])('reads Markdown %s', async (_, content) => {
  expect(await parseCraftbook(content)).toEqual({
    id: 'weekly-report',
    name: 'Weekly report',
    version: '2',
    description: 'Sums up the week.',
    entryStepId: 'draft',
    steps: [
      {
        id: 'draft',
        name: 'Draft',
        suggestedRole: 'copywriter',
        prompt: 'Write it like this:\n\n```md\n## Step: not a step\n```',
      },
      { id: 'draft-2', name: 'Draft', prompt: 'Once more.' },
    ],
    scripts: { check: 'gezel.output({});' },
  });
});

test('ordinary text is written as prose, and a title can stand in for front matter', async () => {
  const book = await parseCraftbook('# Tidy up\nAbout it.\n## Step: Sweep\nThe floor.');
  expect(await formatCraftbook(book, 'markdown')).toBe(
    '---\nid: tidy-up\nname: Tidy up\nentry: sweep\n---\n\nAbout it.\n\n## Step: Sweep\n\n```yaml\nid: sweep\n```\n\nThe floor.\n',
  );
});

test('JSON may have comments, trailing commas, nulls and a code fence', async () => {
  expect((await parseCraftbook('// mine\n{"name": "A", "steps": [{"name": "B"},],}')).entryStepId).toBe('b');
  const fenced = '```json\n{"name": "A", "steps": [{"name": "B", "next": null, "onEnter": null, "mine": null}]}\n```\n';
  expect((await parseCraftbook(fenced)).steps).toEqual([{ id: 'b', name: 'B', mine: null }]);
});

test.each([
  ['{\n"name": "A"\n"steps": []}', 'Line 3: not valid JSON: comma expected.'],
  ['---\nname: A\n', 'Line 1: the front matter is never closed.'],
  ['---\nname: A\n---\nProse.', 'there are no steps. Begin each with a line such as "## Step:'],
  ['# A\n## Step: B\n```yaml\nid: b\nid: c\n```', 'Line 5: not valid YAML'],
  ['# A\n## Step: B\n```yaml\nnext: {{a}}/b\n```', /Line 4: .* Put quotes around/],
  ['# A\n## Step: B\n```yaml\nid: b\n## Step: C', 'Line 3: this code block is never closed.'],
  ['# A\n## Step: B\n## Script: c\nNothing.', 'Line 3: the script c has no code.'],
  [`# A\n${'x'.repeat(1024 * 1024)}`, 'the most is 1 MiB'],
])('says where the text is wrong, case %#', async (content, message) => {
  await expect(parseCraftbook(content)).rejects.toThrow(message);
});
