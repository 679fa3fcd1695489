import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plainCommands } from '../../policy/command-lines.js';
import { Judge } from '../../policy/judge.js';
import { compileRules } from '../../policy/rules.js';
import { commandLine, exec } from '../../sdk/exec.js';
import { holds } from '../support/property.js';
import { lacks } from '../support/scratch.js';

function verdict(line, rules) {
  const policy = { level: 'standard', rules: compileRules({ rules }, 'policy.json', '/repo') };
  const permissions = { allowed: new Set(), isGranted: () => false };
  return new Judge(policy, { toolNames: [], roleNames: [] }, permissions).decide(exec({ shell: line })).verdict;
}

const allowed = ['npm test', 'tail'].map((command) => ({ verdict: 'allow', command }));

test.each([
  'npm test',
  ' npm  "test" -- --grep=\'a; $b\' src/*.ts\n',
  'npm test 2>&1 | tail -20',
  'npm test && npm test -- é',
])('%j is allowed', (line) => {
  expect(verdict(line, allowed)).toBe('allow');
});

test.each([
  ...['npm testing', 'npm run test', 'NPM test', './npm test', 'A=1 npm test', 'echo npm test', 'npm test;'],
  ...['npm test; id', 'npm test && id', 'npm test || id', 'npm test | sh', 'npm test & id', 'npm test\nid'],
  ...['npm test $(id)', 'npm test `id`', 'npm test "$(id)"', 'npm test <(id)', 'npm test $A', 'npm test *(e:id:)'],
  ...['npm test > a', 'npm test 2>&1a', 'npm test < a', 'npm test \\"; id; "', "npm test #'\nid #'", 'npm test |& id'],
  ...['npm\u00a0test', 'npm test\rid', "npm test $'\\''; id #'"],
])('%j still asks', (line) => {
  expect(verdict(line, allowed)).toBe('ask');
});

test.each(['git push', 'a && /usr/bin/git  "push" -f', 'sh -c "git push"', 'echo $(GIT.exe push)', 'git \\\n push'])(
  'a denied prefix is found in %j',
  (line) => {
    const rules = [{ verdict: 'allow' }, { verdict: 'deny', command: 'git push' }];
    expect(verdict(line, rules)).toBe('deny');
    expect(verdict(line.replace('push', 'pushd'), rules)).toBe('allow');
  },
);

test('quotes that cmd.exe does not know hide nothing on Windows', () => {
  expect(plainCommands("npm test 'a & calc'", 'win32')).toBeUndefined();
  expect(plainCommands('npm test "%A%"', 'win32')).toBeUndefined();
});

test.skipIf(lacks('bash'))('bash reads a plain command as the same words', () => {
  const unit = fc.constantFrom(...'ab \t\n\'"$`\\;&|<>(){}#!=-é');
  const read = fc
    .sample(fc.string({ unit, maxLength: 7 }), { seed: 1, numRuns: 8000 })
    .map((text) => `show ${text}`)
    .filter((line) => plainCommands(line, 'linux')?.length === 1);
  const script = `show() { printf '%s\\0' show "$@"; printf '\\1'; }\n${read.join('\n')}`;
  const printed = execFileSync('bash', [], { input: script, encoding: 'utf8' }).split('\0\x01').slice(0, -1);
  expect(read.length).toBeGreaterThan(500);
  expect(printed.map((words) => words.split('\0'))).toEqual(read.map((line) => plainCommands(line, 'linux')[0]));
});

test('a program with arguments is read back as those arguments', () => {
  const word = fc.string().filter((text) => !text.includes("'"));
  holds(
    fc.property(fc.array(word), (args) => {
      expect(plainCommands(commandLine({ program: 'tool', args }), 'linux')).toEqual([['tool', ...args]]);
    }),
  );
});
