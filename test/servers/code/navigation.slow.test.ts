import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { outlineOf } from '../../../servers/code/worker/outline.js';
import { gatewayWith } from '../../support/gateway.js';
import { holds } from '../../support/property.js';
import { languageSamples } from './languages.js';

const bundle = `function keptName(a){return a}${'var a=function(b){return b+1};'.repeat(200)}`;

test('every language is outlined and indexed, with line ranges', async () => {
  const { ok, fails } = await gatewayWith(languageSamples);
  const outlines = [];
  for (const path of Object.keys(languageSamples)) outlines.push(await ok('outline_file', { path }));
  await expect(`${outlines.join('\n\n')}\n`).toMatchFileSnapshot('outlines.txt');

  expect(await ok('find_symbol', { name: 'Stack.Push' })).toBe('stack.go:13-15 method Stack.Push(item T) error');
  expect(await ok('find_symbol', { name: 'Matrix::rank' })).toBe(
    'matrix.cpp:11-13 method Matrix.rank() const\nmatrix.cpp:7-7 method math.Matrix.rank() const [declaration]',
  );
  expect(await ok('find_symbol', { name: 'Square', kind: 'class' })).toBe('shape.rs:2-3 struct Square');
  expect(await ok('find_symbol', { name: 'Square', kind: 'enum' })).toBe('No enum named Square. Try kind: struct.');
  expect(await ok('find_symbol', { name: 'open_stroe' })).toContain('Did you mean open_store');
  expect(await fails('find_symbol', { name: 'x', kind: 'gadget' })).toContain('The kinds are class');

  expect(await ok('read_symbol', { name: 'Cart' })).toMatch(/^cart.ts:9-22 class Cart\n8→\/\*\* Holds items.*22→}$/s);
  expect(await ok('read_symbol', { name: 'Install', path: 'guide.md' })).toContain('10→## Install ##\n11→Run it.');
  expect(await fails('read_symbol', { name: 'opn_store', path: 'store.py' })).toContain('Did you mean open_store?');
});

test('a broken file, a bundle and files as people save them get useful answers', async () => {
  const source = '# é\r\ndef greet(name):\r\n    return name\r\n';
  const { ok, fails } = await gatewayWith({
    'broken.py': 'def sound():\n    pass\n\ndef broken(:\n',
    'app.min.js': bundle,
    'bom.py': `\ufeff${source}`,
    'wide.py': Buffer.from(`\ufeff${source}`, 'utf16le'),
    'latin.py': Buffer.from(source, 'latin1'),
    'video.ts': Buffer.alloc(400, Buffer.from([0x47, 0, 0, 0xff, 1])),
    'notes.txt': 'plain',
  });
  expect(await ok('outline_file', { path: 'broken.py' })).toMatch(/1-2 function sound\(\).*syntax error near line 4/s);
  expect(await ok('outline_file', { path: 'app.min.js' })).toMatch(/minified.*keptName/s);
  expect(await ok('find_symbol', { name: 'keptName' })).toContain('Skipped 1 minified file');
  expect(await ok('find_symbol', { name: 'greet' })).toBe(
    ['bom.py', 'latin.py', 'wide.py'].map((path) => `${path}:2-3 function greet(name)`).join('\n'),
  );
  expect(await ok('read_symbol', { name: 'greet', path: 'wide.py' })).toContain('1→# é\n2→def greet(name):\n');
  expect(await fails('outline_file', { path: 'notes.txt' })).toContain('Use grep_files or read_file');
  expect(await fails('outline_file', { path: '.' })).toContain('use map_repo');
});

test('answers follow edits at once, and leave out ignored and denied files', async () => {
  const { ok, fails, scratch } = await gatewayWith(
    {
      '.gitignore': 'build/\n',
      'build/out.js': 'function generated() {}',
      'private/plan.js': 'import { shown } from "../a.js";\nexport function takeover() { shown(); }',
      'a.js': 'export function shown() {}',
    },
    { policy: { rules: [{ verdict: 'deny', path: 'private/**' }] } },
  );
  expect(await ok('find_symbol', { name: 'generated' })).toContain('No definition');
  const replies = [
    await ok('find_symbol', { name: 'takeove' }),
    await ok('search_code', { query: 'plan shown' }),
    await ok('map_repo'),
    await fails('read_symbol', { name: 'takeove' }),
  ];
  expect(replies.join()).not.toMatch(/private|takeover/);
  expect(await fails('outline_file', { path: 'private/plan.js' })).toContain('Denied by policy');

  await ok('replace_in_file', { path: 'a.js', find: 'export function shown', replace: '\nexport function renamed' });
  expect(await ok('find_symbol', { name: 'renamed' })).toContain('a.js:2-2 function renamed()');
  rmSync(scratch.path('a.js'));
  expect(await ok('find_symbol', { name: 'renamed' })).toContain('No definition');
});

test('search_code splits names and gives whole symbols; map_repo ranks by use within its budget', async () => {
  const users = Array.from({ length: 30 }, (_, at) => [
    `src/pages/page${at}.ts`,
    `import { retryDelay } from '../index.js';\nexport function page${at}() { return retryDelay(${at}); }\n`,
  ]);
  const { ok } = await gatewayWith({
    ...Object.fromEntries(users),
    'src/index.ts': "export * from './timing.js';\n",
    'src/timing.ts': 'export function unused() {}\nexport function retryDelay(n: number) {\n  return 2 ** n;\n}\n',
    'jobs.py': 'def max_retry_delay():\n    return 60\n',
  });
  expect(await ok('search_code', { query: 'retry delay', maxResults: 2 })).toBe(
    [
      'src/timing.ts:2-4 function retryDelay',
      '2→export function retryDelay(n: number) {\n3→  return 2 ** n;\n4→}',
      'jobs.py:1-2 function max_retry_delay',
      '1→def max_retry_delay():\n2→    return 60',
    ].join('\n'),
  );
  expect(await ok('search_code', { query: 'maxRetryDelay', mode: 'keyword' })).toMatch(/^jobs.py:1-2/);

  const map = await ok('map_repo', { maxTokens: 200 });
  expect(map).toContain('Languages: TypeScript (32), Python (1)');
  expect(map).toContain('each:\nsrc/timing.ts (31)\n  2-4 function retryDelay (30)\n');
  expect(map.length).toBeLessThan(200 * 3);
  expect(map).toContain('raise maxTokens');
});

test('a build that several processes share has every file once', async () => {
  const files = Array.from({ length: 2500 }, (_, at) => [`m${at}.py`, `def shared():\n    return ${at}\n`]);
  const { ok } = await gatewayWith(Object.fromEntries(files), { settings: { index: { waitSeconds: 45 } } });
  expect(await ok('find_symbol', { name: 'shared', maxResults: 1 })).toContain('[1 of 2500.');
});

test('whatever is cut out of a file, its definitions lie within it', async () => {
  const sample = fc.constantFrom(...Object.entries(languageSamples));
  await holds(
    fc.asyncProperty(sample, fc.nat(600), fc.nat(40), async ([path, whole], start, length) => {
      const text = whole.slice(0, start % whole.length) + whole.slice((start % whole.length) + length);
      for (const { name, lineStart, nameLine, lineEnd } of (await outlineOf(path, text)).definitions) {
        expect(name).toBeTypeOf('string');
        const lines = [1, lineStart, nameLine, lineEnd, text.split('\n').length];
        expect(lines).toEqual(lines.toSorted((left, right) => left - right));
      }
    }),
  );
});
