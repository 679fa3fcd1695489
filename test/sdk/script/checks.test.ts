import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as checks from '../../../sdk/script/checks/index.js';
import { holds } from '../../support/property.js';

const workspace = (files) => ({ read: async (file) => files[file] ?? null, list: async () => Object.keys(files) });

test('parseCsv reads back any table that is written as RFC 4180', () => {
  const row = fc.array(fc.string({ unit: fc.constantFrom('a', ',', '"', '\n', '\r', ';', ' ') }), {
    minLength: 2,
    maxLength: 4,
  });
  holds(
    fc.property(fc.array(row, { minLength: 1 }), fc.constantFrom('\n', '\r\n'), (rows, ending) => {
      const text = rows
        .map((cells) => cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(',') + ending)
        .join('');
      expect(checks.parseCsv(`\ufeff${text}`)).toEqual(rows);
    }),
  );
});

test('resolveRelative never leaves the root', () => {
  expect(
    ['../b.png?v=1', '/c%20d.png', '../../e', 'data:,'].map((src) => checks.resolveRelative('x/a.html', src)),
  ).toEqual(['b.png', 'c d.png', null, null]);
  const path = fc.array(fc.constantFrom('a', '..', '.', '', '%2e%2e')).map((names) => names.join('/'));
  holds(fc.property(path, (src) => !checks.resolveRelative('x/a.html', src)?.split('/').includes('..')));
});

test('tables and sniffs', () => {
  const csv = 'id,state\n1,open\n2,shut,extra\n';
  expect(checks.csvShape(csv, { allowedValues: { state: ['open'] } }).detail).toMatch(
    /Row 2 has 3 cells.*state is "shut"/,
  );
  expect(checks.csvShape('a;b\n1;2', { exactColumns: ['a', 'b'] })).toMatchObject({ ok: true, rowCount: 1 });
  expect(['[{"a": 1}]', 'a,b\n1,2', 'Just prose.'].map(checks.dataTableSniff)).toEqual([true, true, false]);
  expect(['2024-02-29', '2023-02-29'].map(checks.isRealIsoDate)).toEqual([true, false]);
  expect(checks.explainSniff('html-complete', '<script>let a')).toContain('never closed');
});

test('JavaScript that would not load', () => {
  expect(checks.esmImports("import { join } from 'node:url';", 'a.mjs').detail).toContain('Import it from node:path');
  expect(checks.esmImports("// import { join } from 'node:url';\nimport { join } from 'node:path';").ok).toBe(true);
  expect(checks.standaloneJsParses("import a from 'a';\nexport default await a;").ok).toBe(true);
  expect(checks.standaloneJsParses('let a: number = 1;').detail).toContain('which is TypeScript');
  expect(checks.wrapperReturnHint(['expected [1]', 'got { items: [1] }'])).toContain('"items"');
});

test('claims and values have to be in the sources', async () => {
  const ws = workspace({
    'a.md': 'The fastest and safest.',
    'source.md': 'It is the fastest.',
    'c.json': '{"a": [{"b": 1}]}',
  });
  const { violations } = await checks.unsupportedClaims(ws, 'a.md', ['source.md'], [{ pattern: '\\w+est' }]);
  expect(violations.map(({ match }) => match)).toEqual(['safest']);
  expect(checks.valuesSubsetOf('A-1 A-9', ['A-1 A-2'], { pattern: 'A-\\d' })).toMatchObject({
    ok: false,
    invented: ['A-9'],
  });
  expect(await checks.jsonPathEquals(ws, 'c.json', '$.a[0].b', 2)).toMatchObject({ ok: false, actual: 1 });
  expect((await checks.notContainsPattern(ws, 'a.md', '(?i)SAFEST')).detail).toContain('line 1');
});

test('a document follows its outline', async () => {
  const ws = workspace({ outline: '## Slide 1: Why\n## Slide 2: How', same: '# Why\n# How', other: '# Why\n# What' });
  expect((await checks.markdownHeadingsMatch(ws, 'same', 'outline')).ok).toBe(true);
  expect(await checks.markdownHeadingsMatch(ws, 'other', 'outline')).toMatchObject({ ok: false, mismatchIndex: 1 });
});

test("a judge's verdict is found among prose, and only real quotations count", () => {
  const artifactText = 'The ``` product cures every known illness.';
  expect(checks.buildJudgePrompt({ rubric: 'Honest', file: 'a.md', artifactText })).toContain(
    `\`\`\`\`\n${artifactText}\n`,
  );
  const evidence = ['product cures every known illness', 'a quotation that is nowhere in it'];
  const verdict = checks.parseJudgeVerdict(
    `Well {so}:\n${JSON.stringify({ verdict: 'FAIL', reasons: ['x'], evidence })}`,
  );
  expect([verdict.verdict, checks.validateJudgeEvidence(verdict, artifactText)]).toEqual([
    'fail',
    { kept: [evidence[0]], dropped: 1 },
  ]);
  expect(() => checks.parseJudgeVerdict('It passes.')).toThrow('no JSON');
});
