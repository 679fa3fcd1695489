import { readFileSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { gilde } from '../../../../registry/gilde/gilde.js';
import { toCraftbook } from '../../../../servers/common/craftbooks/validate.js';
import { warningsAbout } from '../../../../servers/common/craftbooks/warnings.js';
import { docx, paragraph, run } from '../../../support/documents.js';
import { repositoryWith } from '../../../support/git.js';
import { entry } from '../../../support/scratch.js';

const faulty = 'export const total = (prices) => prices.slice(1).length;\n';
const filler = 'This sentence stands for the thought that a real agent would put here. '.repeat(5);
const withHeadings = (...headings) => headings.map((heading) => `## ${heading}\n\n${filler}\n`).join('\n');

/** A task of a bundled book in a small repository, with no model set. */
async function start(craftbookId, files = {}) {
  const project = { 'src/total.mjs': faulty, 'pass.mjs': '', ...files };
  const gateway = await repositoryWith(project, { args: ['--allow', 'write,exec'] });
  const { ok, call, scratch } = gateway;
  for (const path of Object.keys(project)) utimesSync(scratch.path(path), 1e9, 1e9);
  const [ref] = (await ok('invoke_craftbook', { craftbookId, description: 'The totals of the shop.' })).split(' ');
  const advance = async (stepId) => (await call('advance_task_step', { ref, stepId })).text;
  const num = ref.split('/')[1];
  return Object.assign(gateway, {
    ref,
    save: (name, value) =>
      ok('write_artifact', {
        path: name.includes('/') ? name : `tasks/${num}/${name}`,
        content: typeof value === 'string' ? value : JSON.stringify(value),
      }),
    rejects: async (stepId, reason) => expect(await advance(stepId)).toMatch(reason),
    passes: async (stepId, next) =>
      expect(await advance(stepId)).toContain(next ? `Active step: ${next}` : 'is complete'),
  });
}

test('each book is valid, names only real tools, and is there for the templates that suggest it', async () => {
  const { tools } = JSON.parse(readFileSync(join(dirname(entry), 'manifest.json'), 'utf8'));
  const real = tools.map(({ name }) => name);
  const books = (await gilde.craftbooks()).map(toCraftbook);
  for (const book of books) {
    expect(warningsAbout(book)).toEqual([]);
    const named = JSON.stringify(book.steps)
      .replaceAll('\\n', ' ')
      .match(/\b[a-z]+(_[a-z]+)+\b/g);
    expect(named.filter((name) => !real.includes(name))).toEqual([]);
  }
  expect(books.map(({ id }) => id)).toEqual(
    expect.arrayContaining(gilde.templates.flatMap(({ craftbooks }) => craftbooks)),
  );
});

test('fix-bug wants a real cause, a real change and a passing run', async () => {
  const { ok, fails, save, rejects, passes, scratch } = await start('fix-bug');
  await save('diagnosis.md', `## Reproduction\n\n## Cause\n${filler}`);
  await rejects('diagnose', '"## Reproduction" with text under it');
  await save('diagnosis.md', withHeadings('Reproduction', 'Cause'));
  await save('cause.json', [{ source: 'src/total.mjs', quote: 'prices.slice(2).length' }]);
  await rejects('diagnose', 'is not in src/total.mjs');
  await save('cause.json', [{ source: 'src/total.mjs:1', quote: 'prices.slice(1).length' }]);
  await passes('diagnose', 'fix');

  await save('changes.json', { files: ['src/total.mjs'], tests: [] });
  await rejects('fix', /Add a test.*src\/total.mjs has not changed/s);
  scratch.write('src/total.mjs', faulty.replace('.slice(1)', ''));
  scratch.write('total.test.mjs', "import './src/total.mjs';");
  await save('changes.json', { files: ['src/total.mjs'], tests: ['total.test.mjs'] });
  await passes('fix', 'verify');

  await save('verification.md', withHeadings('Commands', 'Result'));
  await fails('run_shell', { command: 'node missing.mjs' });
  await rejects('verify', 'run_shell');
  await ok('run_shell', { command: 'node total.test.mjs' });
  await passes('verify');
});

test('build-feature wants outcomes, a change and evidence for each outcome', async () => {
  const { ok, ref, save, rejects, passes, scratch } = await start('build-feature');
  await save('design.md', withHeadings('Approach', 'Files', 'Left out'));
  await rejects('design', 'set_outcomes');
  await ok('update_task', { ref, description: filler });
  const listed = await ok('set_outcomes', { task: ref, outcomes: ['Adds up', 'Rounds', 'Refuses text'] });
  await passes('design', 'build');

  await save('changes.json', { files: ['src/tax.mjs'], noTestsBecause: 'The project has nothing to run tests with.' });
  await rejects('build', 'src/tax.mjs is no file');
  scratch.write('src/tax.mjs', 'export const tax = 0.21;');
  await passes('build', 'verify');

  await ok('run_shell', { command: 'node pass.mjs' });
  await rejects('verify', 'verify_outcome');
  for (const [, id] of listed.matchAll(/^(o\d): /gm))
    await ok('verify_outcome', { ref, id, met: true, evidence: 'Ran it.' });
  await passes('verify');
});

test('code-review wants the diff read, findings in changed files and a verdict that fits', async () => {
  const { ok, save, rejects, passes } = await start('code-review');
  await save('reviews/task-1/manifest.json', { files: ['src/total.mjs'] });
  await rejects('collect', 'run_git');
  await ok('run_git', { subcommand: 'show' });
  await passes('collect', 'review');

  const report = (file, verdict) =>
    `${withHeadings('Summary')}## Findings\n| Severity | File | Finding | Fix |\n|-|-|-|-|\n| major | ${file}:1 | Skips one | Drop slice |\n\n## Verdict\nVerdict: ${verdict}`;
  await save('reviews/task-1/report.md', report('src/other.mjs', 'approve'));
  await rejects('review', /the verdict is request-changes.*src\/other.mjs is not among the changed files/s);
  await save('reviews/task-1/report.md', report('src/total.mjs', 'request-changes'));
  await passes('review');
});

test('security-review wants a scan, and findings at places that exist', async () => {
  const { ok, save, rejects, passes, scratch } = await start('security-review');
  await save('attack-surface.md', `${withHeadings('Entry points', 'Assets', 'Leads')}(source: src/api.mjs)`);
  await rejects('map', /security_scan.*src\/api.mjs/s);
  await ok('security_scan', { useExternalTools: false });
  await save('attack-surface.md', `${withHeadings('Entry points', 'Assets', 'Leads')}(source: src/total.mjs)`);
  await passes('map', 'report');

  const headings = ['Verdict', 'Systemic Themes', 'Findings', 'Verified Safe', 'Not Statically Verifiable'];
  const finding = { file: 'src/total.mjs', line: 90, severity: 'low', title: 'Free item', remediation: 'Count all.' };
  scratch.write('security-review/task-1/report.md', withHeadings(...headings));
  scratch.write('security-review/task-1/findings.json', JSON.stringify([finding]));
  await rejects('report', 'a line that the file has');
  scratch.write('security-review/task-1/findings.json', JSON.stringify([{ ...finding, line: 1 }]));
  await passes('report');
});

const sentences = ['The rent is 1.500 euros a month.', 'Notice takes three months.', 'Pets are not allowed inside.'];
const quotesFrom = (source) => sentences.map((quote, index) => ({ n: index + 1, source, quote }));

test('research-report wants sources read, and cites only what was collected', async () => {
  const { ok, save, rejects, passes } = await start('research-report', { 'lease.md': sentences.join('\n') });
  await rejects('gather', 'web_fetch');
  await ok('read_file', { path: 'lease.md' });
  await save('quotes.json', [
    ...quotesFrom('lease.md'),
    { n: 4, source: 'https://example.com/rents', quote: 'Rents rose last year.' },
  ]);
  await passes('gather', 'write');

  const report = withHeadings('Answer', 'Findings', 'Open questions', 'Sources');
  await save('report.md', `${report}[1] [2] [9] https://example.com/other.`);
  await rejects('write', /No source has 9.*example.com\/other/s);
  await save('report.md', `${report}[1] [2] [4] [rents](https://example.com/rents).`);
  await passes('write');
});

test('document-digest looks up each quote in its document', async () => {
  const lease = await docx(sentences.map((sentence) => paragraph(run(sentence))).join(''));
  const { save, rejects, passes } = await start('document-digest', { 'lease.docx': lease });
  await save('quotes.json', JSON.stringify(quotesFrom('lease.docx')).replace('1.500', '15.00'));
  await rejects('read', /Quote 1 in \S+ is not in lease.docx/);
  await save('quotes.json', quotesFrom('lease.docx'));
  await passes('read', 'write');

  const digest = withHeadings('In short', 'Key points', 'To do');
  await save('digest.md', digest);
  await rejects('write', '3 are needed');
  await save('digest.md', `${digest}[1][2][3]`);
  await passes('write');
});

test('release-notes accounts for every commit and invents none', async () => {
  const { ok, commit, save, rejects, passes } = await start('release-notes');
  commit('Add tax', { 'tax.mjs': '' });
  await rejects('collect', 'run_git');
  const log = await ok('run_git', { subcommand: 'log', args: ['--no-merges', '--format=[%h] %s'] });
  await save('commits.txt', log);
  await passes('collect', 'write');

  const [second, first] = log.match(/(?<=\[)\w+/g);
  await save('release-notes.md', `## Summary\nTax [${second}] [abcdef1]`);
  await rejects('write', new RegExp(`abcdef1.*${first}`, 's'));
  await save('release-notes.md', `## Summary\nTax [${second}], and totals [${first}]`);
  await passes('write');
});

test('plan fills in a draft that can be activated', async () => {
  const { ok, ref, rejects, passes } = await start('plan');
  const [, draft] = (await ok('get_task', { ref })).match(/"draftRef":"(.*?)"/);
  await rejects('frame', 'set_outcomes');
  await ok('update_task', { ref: draft, description: filler });
  await ok('set_outcomes', { task: draft, outcomes: ['Adds up', 'Rounds', 'Refuses text'] });
  await passes('frame', 'steps');
  await rejects('steps', 'implement');
  await ok('add_task_step', { ref: draft, name: 'Write it', deliverable: { path: 'src/tax.mjs' } });
  await passes('steps', 'verification');
  await rejects('verification', 'add_verification_step');
  await ok('add_verification_step', { task: draft });
  await passes('verification', 'hand-over');
  await passes('hand-over');
  expect(await ok('activate_task', { ref: draft })).toContain('Active step: write-it');
});
