import { rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { connect } from '../support/gateway.js';
import { onlyPrograms } from '../support/processes.js';
import { repository, Scratch } from '../support/scratch.js';

/** Both servers are development dependencies. npm is a stand-in that leaves a mark. */
async function gatewayFor(files) {
  const scratch = new Scratch(files);
  const standIns = onlyPrograms(scratch, { npm: `echo > '${scratch.path('ran')}'; exit 1` });
  const PATH = [standIns.PATH, join(repository, 'node_modules/.bin'), process.env.PATH].join(delimiter);
  const { ok, fails } = await connect(scratch, ['--allow', 'write'], { env: { ...standIns, PATH } });
  return { scratch, ok, fails, lsp: (action, path, more) => ok('lsp', { action, path, ...more }) };
}

const placesIn = (reply) => reply.match(/^[^\s:]+:\d+:\d+/gm);

test("TypeScript's server navigates, checks, fixes and renames, without asking", async () => {
  const shapes = [
    '\ufeff/** Adds two numbers. */',
    'export function add(a: number, b: number) { return a + b; }',
    'export interface Shape { area(): number }',
    'export class Square implements Shape { area() { return 1; } }',
    '',
  ].join('\r\n');
  const { lsp, ok, fails, scratch } = await gatewayFor({
    'tsconfig.json': '{ "compilerOptions": { "strict": true } }',
    'src/shapes.ts': shapes,
    'src/main.ts': 'import { add as plus } from "./shapes";\n// add\nexport const sum: string = /* 😀 */ plus(1, 2);\n',
    'src/other.ts': 'export const add = 1;\nconsole.log(new Square());\n',
  });
  expect(placesIn(await lsp('definition', 'src/main.ts', { symbol: 'plus', line: 3 }))).toEqual(['src/shapes.ts:2:17']);
  expect(await lsp('definition', 'src/other.ts', { symbol: 'console.log' })).toContain('(outside the workspace)');
  expect(placesIn(await lsp('implementation', 'src/shapes.ts', { symbol: 'Shape.area' }))).toEqual([
    'src/shapes.ts:4:40',
  ]);
  expect(placesIn(await lsp('references', 'src/shapes.ts', { symbol: 'add' }))).toEqual([
    'src/main.ts:1:10',
    'src/main.ts:1:17',
    'src/main.ts:3:37',
    'src/shapes.ts:2:17',
  ]);
  expect(await lsp('hover', 'src/main.ts', { symbol: 'plus' })).toMatch(/b: number\): number.*Adds two numbers/s);
  expect(await lsp('diagnostics', 'src/main.ts')).toContain("src/main.ts:3:14: error 2322: Type 'number' is not");

  await ok('apply_patch', { diff: await lsp('code_actions', 'src/other.ts', { line: 2, title: 'add import' }) });
  expect(await lsp('diagnostics', 'src/other.ts')).toBe('typescript found no problems in src/other.ts.');

  const diff = await lsp('rename', 'src/shapes.ts', { symbol: 'add', newName: 'total' });
  expect(scratch.read('src/shapes.ts')).toBe(shapes);
  await ok('apply_patch', { diff });
  expect(scratch.read('src/shapes.ts')).toBe(shapes.replace('add(', 'total('));
  expect(scratch.read('src/main.ts')).toMatch(/^import { total as plus }.*\n\/\/ add\n/);
  expect(await fails('lsp', { action: 'rename', path: 'src/other.ts', symbol: 'log', newName: 'a' })).toContain(
    'rename',
  );

  await lsp('diagnostics', 'src/main.ts');
  scratch.write('src/shapes.ts', 'export const total = (a: number, b: number) => String(a + b);');
  expect(await lsp('diagnostics', 'src/main.ts')).toContain('no problems');
});

test("TypeScript's server downloads no type packages", async () => {
  const { lsp, scratch } = await gatewayFor({
    'jsconfig.json': '{ "typeAcquisition": { "enable": true, "include": ["jquery"] } }',
    'a.js': 'export const a = 1;',
  });
  await lsp('diagnostics', 'a.js');
  await sleep(2000);
  expect(scratch.exists('ran')).toBe(false);
});

test("pyright navigates, checks and renames, follows the disk, and runs none of the workspace's code", async () => {
  const leavesMark = 'open(__file__.rpartition("/")[0] + "/ran", "w")';
  const { lsp, ok, scratch } = await gatewayFor({
    ...Object.fromEntries(['json.py', 'sitecustomize.py'].map((name) => [name, leavesMark])),
    '.venv/lib/python3.12/site-packages/dep/__init__.py': 'def count() -> int: ...\n',
    'lib.py':
      'class B:\n    def go(self): ...\nclass A:\n    def go(self, n: int):\n        """Goes."""\n        return n\n',
    'main.py': 'from lib import A\nimport dep, later\nx: str = A().go(dep.count())\n',
  });
  expect(placesIn(await lsp('references', 'lib.py', { symbol: 'A.go' }))).toEqual(['lib.py:4:9', 'main.py:3:14']);
  expect(await lsp('definition', 'main.py', { symbol: 'count' })).toContain('site-packages/dep/__init__.py:1:5: def');
  expect(await lsp('hover', 'main.py', { symbol: 'go' })).toMatch(/n: int\) -> int.*Goes\.$/s);
  expect(await lsp('hover', 'lib.py', { symbol: 'go' })).toContain('go is declared on lines 2, 4');
  expect(await lsp('code_actions', 'main.py', { line: 3 })).toMatch(/^pyright offers /);

  const problems = async () => (await lsp('diagnostics', 'main.py')).match(/report\w+/g);
  expect(await problems()).toEqual(['reportMissingImports', 'reportAssignmentType']);
  scratch.write('later.py', '');
  expect(await problems()).toEqual(['reportAssignmentType']);
  rmSync(scratch.path('later.py'));
  scratch.write('lib.py', scratch.read('lib.py').replace('return n', 'return str(n)'));
  expect(await problems()).toEqual(['reportMissingImports']);

  await ok('apply_patch', { diff: await lsp('rename', 'main.py', { symbol: 'go', newName: 'run' }) });
  expect(scratch.read('lib.py').match(/def \w+/g)).toEqual(['def go', 'def run']);
  expect(scratch.read('main.py')).toContain('A().run(');
  expect(scratch.exists('ran')).toBe(false);
});
