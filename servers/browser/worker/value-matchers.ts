import { isDeepStrictEqual } from 'node:util';

export const valueMatchers: Readonly<Record<string, (actual: unknown, ...args: unknown[]) => boolean>> = {
  toBe: Object.is,
  toEqual: (actual, expected) => isDeepStrictEqual(withoutUndefined(actual), withoutUndefined(expected)),
  toStrictEqual: (actual, expected) => isDeepStrictEqual(actual, expected),
  toMatchObject: hasSubset,
  toBeTruthy: (actual) => Boolean(actual),
  toBeFalsy: (actual) => !actual,
  toBeNull: (actual) => actual === null,
  toBeDefined: (actual) => actual !== undefined,
  toBeUndefined: (actual) => actual === undefined,
  toBeGreaterThan: (actual, limit) => numberIn(actual) > numberIn(limit),
  toBeGreaterThanOrEqual: (actual, limit) => numberIn(actual) >= numberIn(limit),
  toBeLessThan: (actual, limit) => numberIn(actual) < numberIn(limit),
  toBeLessThanOrEqual: (actual, limit) => numberIn(actual) <= numberIn(limit),
  toBeCloseTo: (actual, expected, digits = 2) =>
    Math.abs(numberIn(actual) - numberIn(expected)) < 10 ** -numberIn(digits) / 2,
  toContain: (actual, item) =>
    typeof actual === 'string' ? actual.includes(String(item)) : [...Object(actual)].includes(item),
  toMatch: (actual, pattern) =>
    typeof actual === 'string' &&
    (pattern instanceof RegExp ? actual.search(pattern) >= 0 : actual.includes(String(pattern))),
  toHaveLength: (actual, length) => Object(actual).length === length,
};

function numberIn(value: unknown): number {
  if (typeof value !== 'number') throw new TypeError(`A number was expected, not ${String(value)}.`);
  return value;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]';
}

function withoutUndefined(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutUndefined);
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) => (item === undefined ? [] : [[key, withoutUndefined(item)]])),
  );
}

function hasSubset(actual: unknown, expected: unknown): boolean {
  if (Array.isArray(expected))
    return (
      Array.isArray(actual) &&
      actual.length === expected.length &&
      expected.every((item, index) => hasSubset(actual[index], item))
    );
  if (!isRecord(expected)) return isDeepStrictEqual(actual, expected);
  return isRecord(actual) && Object.entries(expected).every(([key, item]) => hasSubset(actual[key], item));
}
