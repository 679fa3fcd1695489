import { type Context, count, messageOf } from '../../../sdk/authoring.js';
import { describeIssue, type FileIssue, isClosed, worstFirst } from '../../common/file-issues/issue.js';
import { languageOf } from '../../common/grammars/languages.js';
import { queryIndex } from '../../common/index/query-index.js';
import { fitLines } from '../../common/text/search-report.js';
import { symbolFacet } from '../facets.js';
import boekwachterSettings from './boekwachter.settings.js';
import { Ledger, OverBudget, type Visit } from './ledger.js';
import { reviewFile } from './review-file.js';

const hourMs = 3_600_000;
/** No further file is begun after this long. */
export const roundMs = 2 * 60_000;

interface Round {
  reviewed: number;
  overBudget: number;
  readonly issues: FileIssue[];
  readonly failures: string[];
}

/** Reviews what has changed and is not reviewed yet, and reports on it. */
export async function runRound(context: Context, maxFiles: number): Promise<string> {
  const { tokensPerDay, changedWithinHours } = context.settings.section(boekwachterSettings);
  const windowMs = changedWithinHours * hourMs;
  const ledger = new Ledger(context, tokensPerDay);
  const { visits, notes } = await changedFiles(context, Date.now() - windowMs);
  const due = visits.filter((visit) => ledger.isDue(visit));
  const round: Round = { reviewed: 0, overBudget: 0, issues: [], failures: [] };
  const until = performance.now() + roundMs;
  let begun = 0;
  for (const visit of due.slice(0, maxFiles)) {
    // A provider that is down would otherwise use up the budget.
    if (performance.now() > until || round.failures.length > 1) break;
    context.progress(`Reviewing ${visit.path}`, begun++, Math.min(due.length, maxFiles));
    if (context.fs.shows(visit.path) && ledger.claim(visit, windowMs)) await review(context, ledger, visit, round);
  }
  const open = round.issues.filter((issue) => !isClosed(issue)).sort(worstFirst);
  const waiting = due.length - begun;
  const lines = [
    `Reviewed ${count(round.reviewed, 'changed file')}, with ${count(open.length, 'open issue')}. ${ledger.spentToday} of ${tokensPerDay} tokens are spent today.`,
    ...round.failures,
    ...(round.overBudget > 0 ? [`[Waiting for boekwachter.tokensPerDay: ${count(round.overBudget, 'file')}.]`] : []),
    ...(waiting > 0 ? [`[Waiting for the next round: ${count(waiting, 'file')}.]`] : []),
    ...open.map(describeIssue),
  ];
  return [...fitLines(lines, context.outputChars), ...notes].join('\n');
}

/** Newest first. */
function changedFiles(context: Context, since: number): Promise<{ visits: Visit[]; notes: string[] }> {
  const reviewer = context.model.available('default')?.version ?? '';
  return queryIndex(context, symbolFacet, ({ database, covers, notes }) => {
    const files = database.all<{ path: string; hash: string }>(
      'SELECT path, hash FROM files JOIN sources ON file = id WHERE modified >= ? AND NOT isBundle ORDER BY modified DESC',
      Math.floor(since),
    );
    const sources = files.filter(({ path }) => languageOf(path) && covers(path));
    return { visits: sources.map(({ path, hash }) => ({ path, version: `${hash} ${reviewer}` })), notes: notes() };
  });
}

/** A visit that is not finished here comes up again later. */
async function review(context: Context, ledger: Ledger, visit: Visit, round: Round): Promise<void> {
  try {
    const { opinion, issues } = await reviewFile(context, visit.path, ledger.meter);
    round.issues.push(...issues);
    if (opinion.state === 'failed') throw opinion.error;
    ledger.finish(visit);
    round.reviewed++;
  } catch (error) {
    context.signal.throwIfAborted();
    if (error instanceof OverBudget) round.overBudget++;
    else round.failures.push(`[${visit.path} failed: ${messageOf(error)}]`);
  }
}
