import fc from 'fast-check';
import { expect, test } from 'vitest';
import { passagesOf } from '../../../../servers/common/search/passages.js';
import { snippetOf } from '../../../../servers/common/search/snippet.js';
import { termsOf, termsOfQuery } from '../../../../servers/common/search/words.js';
import { holds } from '../../../support/property.js';

test.each([
  ['She bought running shoes', 'buys a shoe for runs'],
  ['Le café de Zoë', 'CAFE zoe'],
  ['parseHttpDate', 'http dates'],
  ['下周在北京开会', '北京'],
  ['東京で会議があります', '会議'],
  ['서울에서 만나요', '서울'],
  ['Ｗｉｄｅ letters', 'wide'],
  ['The Who', 'the who'],
])('%j holds every term of %j', (text, query) => {
  expect(termsOfQuery(query)).not.toEqual([]);
  expect(termsOf(text)).toEqual(expect.arrayContaining(termsOfQuery(query)));
});

test('passages lose no text, stay short, and know their line', () => {
  const piece = fc.constantFrom('# Head', '```', '\n', '\r\n', ' ', 'word', '😀'.repeat(333), 'long '.repeat(150));
  const bare = (text) => text.replace(/\s/g, '');
  holds(
    fc.property(fc.array(piece), (pieces) => {
      const whole = pieces.join('');
      const passages = passagesOf(whole);
      expect(bare(passages.map(({ text }) => text).join(''))).toBe(bare(whole));
      for (const { text, line } of passages) {
        expect(text.isWellFormed() && text.length <= 1200).toBe(true);
        expect(whole.split('\n')[line - 1]).toContain(text.split('\n')[0].trim());
      }
    }),
  );
});

test('a passage is titled by the headings above it, but not by a comment in code', () => {
  const titles = passagesOf('# A\n## B\n```\n# comment\n```\n## C\ntext', 'f.md').map(({ title }) => title);
  expect(titles).toEqual(['f.md > A', 'f.md > A > B', 'f.md > A > C']);
});

test('a snippet shows where most of the words stand together', () => {
  const text = `A heron. ${'Filler here.\n'.repeat(40)}The herons nest in willows. ${'More. '.repeat(60)}`;
  expect(snippetOf(text, 'heron nesting')).toEqual({
    text: expect.stringMatching(/^….*The herons nest in willows.*…$/),
    lineOffset: 40,
  });
});

test('C, C# and C++ are told apart', () => {
  expect(['C', 'c#', 'C++17', 'abc++'].map((text) => termsOf(text))).toEqual([
    ['c'],
    ['csharp'],
    ['cpp', '17'],
    ['abc'],
  ]);
});
