import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseReply } from '../../../orchestrator/pipeline/replies.js';
import { holds } from '../../support/property.js';

const open = (choices) => ({ choices, allowWriteIn: true, multiSelect: true });

test('a choice that is a number is taken by its text before its place', () => {
  expect(parseReply(open(['2', '1', '30']), '1')).toEqual({ choices: ['1'] });
  expect(parseReply(open(['a', 'b', 'c']), '3 1')).toEqual({ choices: ['c', 'a'] });
});

test('what is typed becomes choices that were offered, or stays whole', () => {
  const typed = fc.string({ unit: fc.constantFrom('a', 'b', '1', '9', ',', ' ') }).filter((text) => text.trim());
  const isKept = (text) => {
    const reply = parseReply(open(['a', 'b']), text);
    if (reply.choices.length === 0) expect(reply.text).toBe(text.trim());
    else expect(text).not.toContain('9');
  };
  holds(fc.property(typed, isKept));
});
