import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ToolError } from '../../../sdk/errors.js';
import { globExpression } from '../../../servers/common/text/globs.js';
import { holds } from '../../support/property.js';

test('a path is a glob that finds itself', () => {
  const name = fc.constantFrom(
    'src',
    '(shop)',
    '[id]',
    '[...all]',
    '@modal',
    '[[...x]]',
    '[a]+',
    'c++',
    '$x',
    'a$$',
    'a^^',
    'é',
    '.hidden',
    'a (1).txt',
  );
  holds(
    fc.property(fc.array(name, { minLength: 1, maxLength: 4 }), (names) => {
      expect(names.join('/')).toMatch(globExpression(names.join('/')));
    }),
  );
});

test('any glob compiles or is refused with a reason', () => {
  const parts = fc.array(fc.constantFrom(...'*?{},[]()|!+@\\/a', '**'), { minLength: 1, maxLength: 20 });
  holds(
    fc.property(parts, (glob) => {
      try {
        expect(globExpression(glob.join('')).test('a'.repeat(30))).toBeTypeOf('boolean');
      } catch (error) {
        expect(error).toBeInstanceOf(ToolError);
      }
    }),
  );
});

test('stars are counted in one name and one choice', () => {
  expect('src/a.h').toMatch(globExpression('**/{*.a,*.b,*.c,*.d,*.e,*.f,*.g,*.h}'));
  expect(() => globExpression('*a*a*a*a*a*a*b')).toThrow('too many stars');
});

test('a repeated group may hold words or one class, but no wildcard', () => {
  expect('v12.md').toMatch(globExpression('v+([0-9]).+(md|txt)'));
  for (const glob of ['+(*a)b', '*(?|a)b', '+([a-z]|[a-m])b', '+(+(a))b'])
    expect(() => globExpression(glob)).toThrow('repeats a group');
});

test('round brackets that do not pair up stand for themselves', () => {
  expect('(xa|(a)]b').toMatch(globExpression('(?a|*(a)]?'));
  expect('a'.repeat(60)).not.toMatch(globExpression('(?a*|*(a)]?'));
});

test('a glob that ends in many backslashes compiles', () => {
  expect('a').not.toMatch(globExpression(`)${'\\'.repeat(6)}`));
});
