import { posix, win32 } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Judge } from '../../policy/judge.js';
import { compilePathPattern, foldPath } from '../../policy/path-patterns.js';
import { redactCredentials, redactionMarker, redactSecretShapes } from '../../policy/redaction.js';
import { compileRules, policyFileSchema } from '../../policy/rules.js';
import { canRunCode, isKeyFile } from '../../policy/sensitive-files.js';
import { relativeInside, unusableName } from '../../policy/wall.js';
import { holds } from '../support/property.js';

function verdict(
  effect,
  { level = 'standard', rules = [], allowed = [], granted = false, role = 'default', visitor } = {},
) {
  const policy = { level, visitor, rules: compileRules({ rules }, 'policy.json', '/repo', '/') };
  const permissions = { allowed: new Set(allowed), isGranted: () => granted };
  return new Judge(policy, { toolNames: ['stripe_pay'], roleNames: [role] }, permissions).decide(effect).verdict;
}

describe('levels', () => {
  test.each([
    ['read', 'allow allow allow'],
    ['state', 'allow allow allow'],
    ['write', 'ask ask allow'],
    ['script', 'deny allow allow'],
    ['model', 'deny allow allow'],
    ['network', 'deny ask allow'],
    ['exec', 'deny ask ask'],
    ['send', 'deny ask ask'],
    ['third-party', 'deny ask allow'],
  ])('%s is %s from lockdown to free', (kind, expected) => {
    expect(['lockdown', 'standard', 'free'].map((level) => verdict({ kind }, { level })).join(' ')).toBe(expected);
  });

  test('lockdown allows a local model, ignores grants, and is not opened by --allow', () => {
    expect(verdict({ kind: 'model', trusted: true }, { level: 'lockdown' })).toBe('allow');
    expect(verdict({ kind: 'write', path: 'a' }, { level: 'lockdown', granted: true })).toBe('ask');
    expect(verdict({ kind: 'exec' }, { level: 'lockdown', allowed: ['exec'] })).toBe('deny');
    expect(verdict({ kind: 'send' }, { granted: true })).toBe('ask');
  });

  test('nothing answers a confirmed effect in advance', () => {
    const open = { level: 'free', rules: [{ verdict: 'allow' }], allowed: ['state'], granted: true };
    expect(verdict({ kind: 'state', confirm: 'it removes a gate' }, open)).toBe('ask');
  });

  test("another project's records are open, and its files only by a grant", () => {
    const visiting = { level: 'free', allowed: ['read', 'write'], visitor: 'shop' };
    expect(verdict({ kind: 'state', subject: 'tasks' }, visiting)).toBe('allow');
    expect(verdict({ kind: 'read', path: 'a' }, visiting)).toBe('ask');
    expect(verdict({ kind: 'write', path: 'a' }, { ...visiting, granted: true })).toBe('allow');
  });
});

describe('rules', () => {
  test.each(['https://example.com/', 'example.com:443', '*://example.com/*'])(
    '%s restricts its host, and allows none',
    (host) => {
      const effect = { kind: 'network', host: 'example.com' };
      expect(verdict(effect, { rules: [{ verdict: 'deny', host }] })).toBe('deny');
      expect(verdict(effect, { rules: [{ verdict: 'allow', host }] })).toBe('ask');
    },
  );

  test('a path may start at the home folder, and cannot be negated', () => {
    const under = (path) => verdict({ kind: 'read', path: 'private/a' }, { rules: [{ verdict: 'deny', path }] });
    expect(['~/repo/private/**', '~/repo', '~/', '~/private/**'].map(under)).toEqual(['deny', 'deny', 'deny', 'allow']);
    expect(() => policyFileSchema.parse({ rules: [{ verdict: 'deny', path: '!docs/**' }] })).toThrow('no exceptions');
  });

  test('deny beats ask beats allow, in any order', () => {
    const rules = fc.array(fc.constantFrom('allow', 'ask', 'deny'), { minLength: 1 });
    holds(
      fc.property(rules, (verdicts) => {
        const expected = ['deny', 'ask', 'allow'].find((wanted) => verdicts.includes(wanted));
        const options = { rules: verdicts.map((one) => ({ verdict: one })), allowed: ['write'], granted: true };
        expect(verdict({ kind: 'write', path: 'a' }, options)).toBe(expected);
      }),
    );
  });

  test('a rule matches only when all of its fields do', () => {
    const rules = [{ verdict: 'deny', tool: 'stripe_*', effect: 'network', host: '*.example.com', role: 'Reviewer' }];
    const effect = { kind: 'network', host: 'api.example.com' };
    expect(verdict(effect, { rules, role: 'reviewer' })).toBe('deny');
    expect(verdict(effect, { rules })).toBe('ask');
    expect(verdict({ ...effect, host: 'api.example.com.test' }, { rules, role: 'reviewer' })).toBe('ask');
  });

  test('only a rule about its path opens a key file, and nothing opens a file that runs code', () => {
    expect(verdict({ kind: 'read', path: '.env' }, { level: 'free', rules: [{ verdict: 'allow' }] })).toBe('ask');
    expect(verdict({ kind: 'read', path: '.env' }, { rules: [{ verdict: 'allow', path: '.env' }] })).toBe('allow');
    const everything = { level: 'free', rules: [{ verdict: 'allow', path: '**' }], allowed: ['write'], granted: true };
    expect(verdict({ kind: 'write', path: '.GIT/hooks/pre-commit' }, everything)).toBe('ask');
  });
});

describe('path patterns', () => {
  test.each([
    [
      'private/**',
      ['private', 'private/a', 'PRIVATE/.x/b', 'private./a', 'private/a\nb'],
      ['src/private/a', 'private2/a'],
    ],
    ['private', ['private/a', 'src/private/a'], ['privates']],
    ['./docs/', ['docs/a.md'], ['src/docs/a.md']],
    ['*.pem', ['a.pem', 'x/y/.b.PEM'], ['a.pem.txt']],
    ['/repo/secret/*', ['secret/a'], ['repo/secret/a']],
    ['secret\\keys', ['secret/keys/a'], ['secret']],
    ['caf\u00e9/**', ['cafe\u0301/a', 'CAF\u00c9/a'], ['cafe/a']],
    ['app/(admin)/[id]/**', ['app/(admin)/[id]/page.tsx'], ['app/shop/page.tsx']],
  ])('%s', (pattern, matching, others) => {
    const covers = compilePathPattern(pattern, '/repo');
    expect([...matching, ...others].filter((path) => covers(foldPath(path)))).toEqual(matching);
  });

  test('letter case and Unicode form never matter', () => {
    holds(
      fc.property(fc.string({ unit: fc.constantFrom(...'aZéÅñßσς/.') }), (path) => {
        expect(foldPath(path.toUpperCase().normalize('NFD'))).toBe(foldPath(path));
      }),
    );
  });

  test('key files and files that run code', () => {
    const keys = ['.env', 'a/.env.local', 'tls/server.pem', 'id_rsa'];
    expect([...keys, '.env.example', 'id_rsa.pub', 'src/id_maker.ts', 'env.ts'].filter(isKeyFile)).toEqual(keys);
    const code = [
      '.git/config',
      'a/.husky/x',
      '.gezel/policy.json',
      '.envrc',
      '.mcp.json',
      '.vscode/mcp.json',
      '.vscode/tasks.json',
      '.claude/settings.local.json',
      '.codex/config.toml',
      '.cursor/hooks.json',
      '.gemini/settings.json',
    ];
    expect([...code, '.gitignore', '.github/x.md', '.claude/skills/a/skill.md'].filter(canRunCode)).toEqual(code);
  });
});

describe('the wall', () => {
  test('on Windows the drive letter’s case does not matter, and a UNC root may end in a backslash', () => {
    expect(relativeInside('D:\\work', 'd:\\work\\a.txt', win32)).toBe('a.txt');
    expect(relativeInside('\\\\server\\share\\', '\\\\server\\share\\sub\\dir', win32)).toBe('sub/dir');
    expect(relativeInside('D:\\work', 'C:\\work\\a.txt', win32)).toBeUndefined();
    expect(relativeInside('D:\\work', 'D:\\work2', win32)).toBeUndefined();
    expect(['a.txt:stream', 'dir/NUL.txt', 'a\0'].every((name) => unusableName(name, 'win32'))).toBe(true);
  });

  test('a path is inside exactly when it resolves under the root', () => {
    holds(
      fc.property(fc.array(fc.constantFrom('..', '.', 'work', 'work2', '..a', '')), (names) => {
        const target = posix.resolve('/repo', `./${names.join('/')}`);
        expect(relativeInside('/repo', target, posix) !== undefined).toBe(`${target}/`.startsWith('/repo/'));
      }),
    );
  });
});

describe('redaction', () => {
  test('a credential is masked in its common encodings, and a short value is not', () => {
    const secret = 'p@ss "word"/123';
    const text = [secret, JSON.stringify(secret), encodeURIComponent(secret), btoa(secret), 'DEBUG=1'].join(' ');
    expect(redactCredentials(text, [secret, '1']).replaceAll(redactionMarker, 'X')).toBe('X "X" X X DEBUG=1');
  });

  test('secrets are recognised by their shape', () => {
    const samples = [
      `ghp_${'a'.repeat(36)}`,
      `Bearer ${'b'.repeat(30)}`,
      'password=hunter2hunter2',
      'postgres://u:s3cretpw@db/x',
    ];
    for (const sample of samples) expect(redactSecretShapes(sample)).toContain(redactionMarker);
    expect(redactSecretShapes('const task-list = token(1)')).toBe('const task-list = token(1)');
  });
});
