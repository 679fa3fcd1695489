import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { setAt } from '../../../orchestrator/config/jsonc-editing.js';
import { holds } from '../../support/property.js';

const gap = fc.constantFrom('', ' ', '\n  ', ' /* kept */ ', ' // kept\n');
const items = fc.array(fc.tuple(gap, fc.nat(9), gap), { maxLength: 4 });

test('adding to and removing from a list changes that item alone, and keeps every comment', () => {
  holds(
    fc.property(items, fc.boolean(), gap, fc.nat(4), (written, hasTrailingComma, end, place) => {
      const numbers = written.map(([, number]) => number);
      const comma = hasTrailingComma && written.length > 0 ? ',' : '';
      const text = `{ "list": [${written.map((parts) => parts.join('')).join(',')}${comma}${end}] }`;
      const edits = [
        [setAt(text, ['list', numbers.length], { a: 1 }), [...numbers, { a: 1 }]],
        [setAt(text, ['list', place], undefined), numbers.toSpliced(place, 1)],
      ];
      for (const [edited, list] of edits) {
        const errors = [];
        expect(parse(edited, errors, { allowTrailingComma: true })).toEqual({ list });
        expect(errors).toEqual([]);
        expect(edited.split('kept').length).toBe(text.split('kept').length);
      }
    }),
  );
});

test('what is missing above a path is made, also in a file that has only a comment', () => {
  const edited = setAt('// mine', ['roles', 'reviewer', 'add', 0], 'shell');
  expect(edited).toMatch(/^\/\/ mine\n/);
  expect(parse(edited)).toEqual({ roles: { reviewer: { add: ['shell'] } } });
});
