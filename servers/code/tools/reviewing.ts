import * as z from 'zod';
import { count, defineTool, ifAllowed, prefersModel, read, ToolError, workspacePath } from '../../../sdk/authoring.js';
import { trackIssues } from '../../common/file-issues/anchors.js';
import {
  changesIssues,
  describeIssue,
  dismissalReasons,
  isClosed,
  issueRef,
  issueSeverities,
  issueStatuses,
  readsIssues,
  worstFirst,
} from '../../common/file-issues/issue.js';
import { IssueRecords } from '../../common/file-issues/issue-records.js';
import { dialectOf } from '../../common/security/analyze.js';
import { hasSyntaxChecks } from '../../common/syntax/check-syntax.js';
import { fitLines } from '../../common/text/search-report.js';
import { type FileReview, reviewFile } from '../review/review-file.js';

export const fileReview = defineTool({
  name: 'file_review',
  description:
    "Review one file: a model's notes, health score and issues where a model is set (cached until the file changes), and parse errors and security findings always. Each issue gets a lasting BW-n reference.",
  input: z.object({ path: workspacePath }),
  // The rest of the workspace is for telling that an issue has moved here with a renamed file.
  effects: ({ path }) => [read(path), ifAllowed(read('.')), changesIssues, prefersModel],
  async run({ path }, context) {
    const review = await reviewFile(context, path);
    const issues = review.issues.length > 0 ? review.issues.map(describeIssue) : ['No issues found.'];
    return [...headingOf(path, review), ...issues].join('\n');
  },
});

function headingOf(path: string, { opinion, lines }: FileReview): string[] {
  const checks = [
    ...(hasSyntaxChecks(path) ? ['parse errors'] : []),
    ...(dialectOf(path) ? ['security rules'] : []),
    'secrets',
  ].join(', ');
  if (opinion.state !== 'given') {
    const why =
      opinion.state === 'failed' ? `The model failed: ${opinion.error.message}` : `No model: ${opinion.reason}.`;
    return [`${path}: built-in checks only (${checks}), not a model's review. ${why}`];
  }
  const { notes, health, why, isCached, lines: shown } = opinion.review;
  return [
    `${path}: reviewed by ${opinion.model}${isCached ? ' (cached)' : ''}, and by built-in checks (${checks}).`,
    shown < lines ? `[The model saw the first ${shown} of ${lines} lines.]` : '',
    notes,
    health === undefined ? '' : `Health ${health}/10. ${why}`.trim(),
  ].filter(Boolean);
}

export const listFileIssues = defineTool({
  name: 'list_file_issues',
  description:
    'List the issues that file_review and the Boekwachter have found, worst first, each with its BW-n reference and current line. Resolved and dismissed ones need includeClosed or status. It reviews nothing itself.',
  input: z.object({
    severity: z.enum(issueSeverities).optional(),
    category: z.string().max(40).optional(),
    path: z.string().max(4096).optional().describe('A file, a folder or the start of a path'),
    status: z.enum(issueStatuses).optional(),
    includeClosed: z.boolean().default(false),
    maxResults: z.int().min(1).max(1000).default(200),
  }),
  effects: () => [readsIssues, read('.')],
  async run({ severity, category, path, status, includeClosed, maxResults }, context) {
    const { fs } = context;
    const folder = path ? fs.locate(path).realPath : '.';
    const prefix = folder === '.' ? '' : folder + (path?.endsWith('/') ? '/' : '');
    const matching = new IssueRecords(context)
      .all()
      .filter((issue) => (severity ?? issue.severity) === issue.severity && issue.path.startsWith(prefix))
      .filter((issue) => (!category || issue.category === category.toLowerCase()) && fs.shows(issue.path));
    const wanted = matching.filter((issue) => (status ? issue.status === status : includeClosed || !isClosed(issue)));
    if (wanted.length === 0) {
      const others = `${count(matching.length, 'issue')} with another status can be listed with includeClosed.`;
      return `No matching file issues. ${matching.length > 0 ? others : 'Only reviewed files have any: see file_review.'}`;
    }
    const shown = await trackIssues(fs, wanted.sort(worstFirst).slice(0, maxResults));
    const rows = fitLines(shown.map(describeIssue), context.outputChars);
    const more = `[${rows.length} of ${wanted.length}. Narrow it with path, severity or category, or raise maxResults.]`;
    return [...rows, ...(rows.length < wanted.length ? [more] : [])].join('\n');
  },
});

export const setFileIssueStatus = defineTool({
  name: 'set_file_issue_status',
  description:
    "Change a file issue's status, or mark it as seen. The status holds through edits and later reviews; only a resolved issue that went away and then comes back is opened again.",
  input: z.object({
    ref: issueRef,
    status: z.enum(issueStatuses).optional(),
    seen: z.boolean().optional(),
    dismissalReason: z.enum(dismissalReasons).optional().describe('Implies the status dismissed'),
  }),
  effects: () => [changesIssues, read('.')],
  async run({ ref, dismissalReason, status = dismissalReason && 'dismissed', seen }, context) {
    if (status === undefined && seen === undefined) throw new ToolError('Give status, seen or both.', 'invalid');
    if (dismissalReason && status !== 'dismissed')
      throw new ToolError('dismissalReason goes only with status: dismissed.', 'invalid');
    const changed = new IssueRecords(context).change(ref, (issue) => ({
      status: status ?? issue.status,
      dismissalReason: (status ?? issue.status) === 'dismissed' ? (dismissalReason ?? issue.dismissalReason) : null,
      seen: Number(seen ?? issue.seen),
    }));
    return (await trackIssues(context.fs, [changed])).map(describeIssue).join('\n');
  },
});
