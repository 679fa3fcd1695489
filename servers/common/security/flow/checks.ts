import { type Category, categories } from '../finding.js';
import type { Comparison } from './code.js';
import type { Frame } from './scope.js';
import { type CallSite, constantOf, type Value } from './values.js';

// A check is taken at its word: that a value is tested is seen here, but not whether the test is a good one.

const placeUses: readonly Category[] = ['path-traversal', 'ssrf'];

const testsArgument = /^(includes|has|hasOwn(Property)?|indexOf|test|match|fullmatch)$/;
const predicate = /^_?is_?(valid|safe|allowed|uuid|integer|nan|numeric|alpha)/i;
const validator = /^_?(validate|assert|ensure|check)/i;
/** What a validator's name says that it protects. `checkQuota(x)` may well let any text through. */
const validatedUses: readonly (readonly [RegExp, readonly Category[]])[] = [
  [/safe|allowed|uuid|integer|numeric/i, categories],
  [/(url|host(name)?)$/i, ['ssrf']],
  [/(path|file_?name)$/i, ['path-traversal']],
];
const testsReceiver = /^(is(digit|alnum|alpha|numeric|decimal|identifier)|match)$/;
const testsPlace = /^(starts_?with|(is_)?relative_to)$/i;
const notAnAllowList = /cache|seen|visited/i;
const placePart = /(host(name)?|netloc|origin|commonpath\(\)|dirname\(\)|parents?)$/;

export function noteChecksOfCall({ method, spelled, receiver, args }: CallSite, frame: Frame): void {
  const looksForDots = /^(includes|indexOf|find)$/.test(method) && constantOf(args[0]) === '..';
  const test = method === 'call' ? (spelled.split('.').at(-2) ?? '') : method;
  if ((testsArgument.test(test) && !notAnAllowList.test(spelled)) || predicate.test(method)) {
    for (const argument of args) frame.noteCheck(argument, categories);
  } else if (validator.test(method)) {
    const uses = validatedUses.flatMap(([name, safeUses]) => (name.test(method) ? safeUses : []));
    // `subprocess.check_output` runs its argument, and checks only the exit status.
    if (!/^check_(call|output)$/.test(method)) for (const argument of args) frame.noteCheck(argument, uses, spelled);
  }
  if (!receiver) return;
  if (testsReceiver.test(method)) frame.noteCheck(receiver, categories);
  if (testsPlace.test(method) || looksForDots) frame.noteCheck(receiver, placeUses);
}

export function noteChecksOfComparison({ operator }: Comparison, left: Value, right: Value, frame: Frame): void {
  if (operator === 'in' && !notAnAllowList.test(right.spelled ?? '')) frame.noteCheck(left, categories);
  if (operator === 'in' && constantOf(left) === '..') frame.noteCheck(right, placeUses);
  for (const side of [left, right]) if (placePart.test(side.spelled ?? '')) frame.noteCheck(side, placeUses);
}
