import { expect, test } from 'vitest';
import { scriptGateway } from '../support/scripts.js';

const plan = (second) =>
  `| ID | Task | Owner | Depends on | Done when |\n|-|-|-|-|-|\n| A | a | Al | ${second} | The tests all pass |\n| B | b | Bo | A | The page is online |`;
const sections = ['Verdict', 'Systemic Themes', 'Findings', 'Verified Safe', 'Not Statically Verifiable'];
const finding = (file) => JSON.stringify([{ file, line: 1, severity: 'low', remediation: 'Escape it.' }]);

const files = {
  '.env': 'KEY=needle',
  'empty.txt': '',
  'logo.png': Buffer.from('89504e470d0a1a0a00', 'hex'),
  'data.json': '\ufeff[{"id": 1}, {"id": 2}]',
  'app.js': 'export const needle = 1;',
  'index.html': `<style>p{color:red}</style><canvas></canvas><img src="logo.png"><script>let a = 1;</script></body>`,
  'cut.html': '<img src="none.png"><script>let a = ;',
  'doc.md':
    '# Intro\r\n\r\nAcme sold 1,200 cats. See [the app](app.js).\r\n\r\n# End\r\n\r\n| n |\r\n|---|\r\n| 1 |\r\n',
  'plan.md': plan('none'),
  'cycle.md': plan('B'),
  'security.md': sections.map((name) => `# ${name}`).join('\n'),
  'real.json': finding('app.js'),
  'invented.json': finding('none.js'),
};

const doc = { file: 'doc.md' };
const cut = { file: 'cut.html' };

/** For each gate: an input that it approves, the change that makes it reject, and what it then says. */
const cases = {
  checkFileExists: [{ file: 'logo.png' }, { file: 'empty.txt' }, 'is empty'],
  checkJsonValid: [{ file: 'data.json' }, doc, 'not valid JSON'],
  checkStandaloneJsParses: [{ file: 'app.js' }, cut, 'does not parse'],
  checkFileMinBytes: [{ file: 'logo.png', minBytes: 9 }, { minBytes: 10 }, 'has 9 bytes'],
  checkFileMinLines: [{ ...doc, minLines: 6 }, { minLines: 7 }, 'has 6 non-blank lines'],
  checkTotalMinBytes: [{ files: ['logo.png', 'none'], minBytes: 9 }, { minBytes: 10 }, 'Not found: none'],
  checkFileCount: [{ extensions: 'png, .html', minCount: 3 }, { minCount: 4 }, 'has 3'],
  checkGrepMatches: [{ pattern: 'NEEDLE' }, { minMatches: 2 }, 'has 1 files'],
  checkContains: [{ ...doc, pattern: 'acme' }, { flags: '' }, 'lacks'],
  checkDistinctMatches: [{ ...doc, pattern: '# (\\w+)', min: 2 }, { min: 3 }, 'has 2 different'],
  checkOrderedSections: [{ ...doc, sections: ['Intro', 'End'] }, { sections: ['End', 'Intro'] }, 'out of place'],
  checkHtmlComplete: [{}, cut, 'never closed'],
  checkHtmlGame: [{ minInlineJsBytes: 5 }, { minInlineJsBytes: 400 }, 'at least 400'],
  checkJsParses: [{}, cut, 'never closed'],
  checkCssMinBytes: [{ minBytes: 12 }, { minBytes: 13 }, 'has 12 bytes'],
  checkImageRefsResolve: [{}, cut, 'none.png'],
  checkTableShape: [{ ...doc, columnTypes: { n: 'integer' } }, { requiredColumns: ['m'] }, 'lacks the columns m'],
  checkRecordSchema: [
    { file: 'data.json', fields: [{ name: 'id' }] },
    { fields: [{ name: 'id', type: 'email' }] },
    'Record 1',
  ],
  checkWordBand: [{ ...doc, min: 5 }, { max: 6 }, 'above the maximum'],
  checkReadingLevel: [{ ...doc, maxGrade: 5 }, { minGrade: 4 }, 'below the minimum'],
  checkCitationsResolve: [doc, { corpus: ['plan.md'] }, 'app.js'],
  checkValueGrounding: [
    { ...doc, facts: [{ id: 'sold', required: ['1200'] }] },
    { normalizeDigits: false },
    'not stated',
  ],
  checkNamedEntitiesConsistent: [
    { ...doc, entities: [] },
    { entities: [{ canonical: 'ACME', variants: ['Acme'] }] },
    '"ACME"',
  ],
  checkPlanStructure: [{ file: 'plan.md' }, { file: 'cycle.md' }, 'cycle'],
  checkSecurityReport: [
    { file: 'security.md', findings: 'real.json' },
    { findings: 'invented.json' },
    'none.js does not',
  ],
};

test('each standard gate approves, and rejects with the repair', async () => {
  const { runNamed } = await scriptGateway({ files, args: [] });
  for (const [name, [input, change, complaint]] of Object.entries(cases)) {
    const [approved, rejected] = await Promise.all(
      [input, { ...input, ...change }].map((each) => runNamed(name, { input: each })),
    );
    expect(approved, name).toMatchObject({ output: { decision: 'approve' } });
    expect(rejected, name).toMatchObject({
      output: { decision: 'reject', message: expect.stringContaining(complaint) },
    });
  }
});

test.for(['single-file', 'folder-per-record'])('storeRecords keeps records as %s', async (mode) => {
  const { runNamed, scratch } = await scriptGateway();
  const store = (action, more) => runNamed('storeRecords', { input: { action, root: 'leads', mode, ...more } });
  const { id } = (await store('create', { fields: { a: 1 } })).output;
  expect((await store('update', { id, fields: { b: 2 } })).output.record).toMatchObject({ id, a: 1, b: 2 });
  expect(scratch.read(mode === 'single-file' ? 'leads.json' : `leads/${id}/record.json`)).toContain('"b": 2');
  expect((await store('delete', { id })).output.total).toBe(0);
  expect((await store('get', { id })).error).toBe(`leads has no record ${id}.`);
});

test("publishCorpusBatches turns a manifest's batches into a list to spawn over", async () => {
  const { runNamed, ok } = await scriptGateway();
  const content = JSON.stringify({ totalFiles: 2, batches: [{ paths: ['a'] }, { paths: ['b'] }] });
  await ok('write_artifact', { path: 'corpus/pr-files.json', content });
  const { output } = await runNamed('publishCorpusBatches', { input: { corpusDir: 'corpus', outFile: 'out.json' } });
  expect(output).toMatchObject({ ok: true, batches: 2, paths: 2 });
  expect(await ok('read_artifact', { path: 'out.json' })).toContain('"batchNumber": 2');
});
