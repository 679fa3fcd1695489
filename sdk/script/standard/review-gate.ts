import { headingsOf } from '../checks/markdown.js';
import { missing, passUnless } from '../checks/result.js';
import { columnIndex, parseMarkdownTables } from '../checks/tables.js';
import { nullIfMissing } from '../checks/workspace.js';
import { gezel } from '../gezel.js';
import { defineGate } from './define.js';
import { text } from './inputs.js';

const sections = ['Summary', 'Findings', 'Verdict'];

interface Finding {
  readonly severity: string;
  readonly file: string;
}

export const checkReviewReport = defineGate(
  {
    description:
      'A code review has its sections, cites only changed files, and gives a verdict that fits its findings.',
    inputs: {
      taskRef: text('The task whose reviewId parameter names the review. A step supplies its own.'),
      reviewId: text('The folder below reviews/ in the artifacts.'),
    },
    requires: ['artifacts.read', 'tasks.read'],
  },
  async ({ taskRef, reviewId }) => {
    const id = reviewId || (taskRef && (await gezel.task.get(taskRef)).craftbookParams?.reviewId);
    if (!id) throw new Error('Name the review: give the input reviewId, or the task a parameter of that name.');
    const folder = `reviews/${id}`;
    const report = await readArtifact(`${folder}/report.md`);
    if (report === null) return missing(`The artifact ${folder}/report.md`);

    const headings = headingsOf(report).map((heading) => heading.text.toLowerCase());
    const absent = sections.filter((name) => !headings.some((heading) => heading.startsWith(name.toLowerCase())));
    const findings = findingsIn(report);
    const problems = [
      ...absent.map((name) => `Add a heading ${name}.`),
      ...verdictProblems(report, findings),
      ...(await citationProblems(folder, findings)),
    ];
    return passUnless(problems, 'The review is complete.');
  },
);

function readArtifact(path: string): Promise<string | null> {
  return gezel.artifacts.read(path).catch(nullIfMissing);
}

function findingsIn(report: string): Finding[] {
  return parseMarkdownTables(report).flatMap((table) => {
    const cell = (row: readonly string[], name: string): string =>
      (row[columnIndex(table, name)] ?? '').replace(/[`*]/g, '').trim();
    if (columnIndex(table, 'Severity') < 0) return [];
    return table.rows.map((row) => ({
      severity: cell(row, 'Severity').toLowerCase(),
      file: cell(row, 'File').replace(/^\.\/|:\d[\d:,-]*$/g, ''),
    }));
  });
}

function verdictProblems(report: string, findings: readonly Finding[]): string[] {
  const verdict = report.match(/Verdict[*\s]*:[*`\s]*(approve|request-changes)/i)?.[1]?.toLowerCase();
  if (!verdict) return ['Add the line "Verdict: approve" or "Verdict: request-changes".'];
  const isGrave = findings.some(({ severity }) => /critical|major/.test(severity));
  return isGrave && verdict === 'approve' ? ['With a critical or major finding, the verdict is request-changes.'] : [];
}

async function citationProblems(folder: string, findings: readonly Finding[]): Promise<string[]> {
  const cited = new Set(findings.map(({ file }) => file).filter((file) => /\w/.test(file)));
  if (cited.size === 0) return [];
  const changed = await changedFiles(folder);
  if (changed.length === 0) return [`Save the diff under review as the artifact ${folder}/changes.diff.`];
  return [...cited]
    .filter((file) => !changed.includes(file))
    .map((file) => `${file} is not among the changed files. Correct the path, or drop the finding.`);
}

async function changedFiles(folder: string): Promise<string[]> {
  const { files } = JSON.parse((await readArtifact(`${folder}/manifest.json`)) ?? '{}');
  const listed: string[] = Array.isArray(files) ? files.map((file) => file?.path ?? file) : [];
  const diff = (await readArtifact(`${folder}/changes.diff`)) ?? '';
  const headers = diff.matchAll(/^(?:(?:---|\+\+\+) (?:[ab]\/)?|rename (?:from|to) )([^\t\r\n]+)/gm);
  return [...listed, ...[...headers].map(([, path = '']) => path)];
}
