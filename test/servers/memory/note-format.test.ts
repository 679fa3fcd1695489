import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cleanText, formatNote, parseNotes } from '../../../servers/memory/note-format.js';
import { factKey } from '../../../servers/memory/same-fact.js';
import { holds } from '../../support/property.js';

test('any text reads back as the one note that was written', () => {
  const piece = fc.constantFrom(
    '## 10:00 [pref]',
    '## 1',
    '\\',
    '\n',
    '\r',
    '# 2024-01-01',
    ' ',
    'word',
    '\u2028',
    '[',
    '\0',
  );
  const text = fc
    .array(piece)
    .map((pieces) => cleanText(pieces.join('')))
    .filter(Boolean);
  holds(
    fc.property(fc.array(text), (texts) => {
      const notes = texts.map((each) => ({ time: '09:30', kind: 'status', text: each }));
      expect(parseNotes(`# 2024-01-01\n\n${notes.map(formatNote).join('\n')}`)).toEqual(notes);
    }),
  );
});

test.each([
  ['The user prefers tabs over spaces.', 'user prefers  tabs over spaces'],
  ["Dana doesn't eat fish!", 'Remember that Dana does not eat fish'],
  ['Run `npm test` before a commit', 'Run "npm test" before the commit.'],
])('%j repeats %j', (left, right) => expect(factKey(left)).toBe(factKey(right)));

test.each([
  ['Ada owes Bo 5 euros', 'Bo owes Ada 5 euros'],
  ['Deploys are allowed on Friday', 'Deploys are not allowed on Friday'],
  ['The limit is 1.5', 'The limit is 15'],
  ['It is -5 outside', 'It is 5 outside'],
  ['We write C++', 'We write C#'],
  ['Keep x < 3', 'Keep x > 3'],
  ['Use plan A first', 'Use plan first'],
  ['Run cd ..', 'Run cd .'],
  ['Dana is the lead', 'Dana was the lead'],
  ['会议在周一', '会议在周二'],
])('%j is another fact than %j', (left, right) => expect(factKey(left)).not.toBe(factKey(right)));
