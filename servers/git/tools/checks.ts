import * as z from 'zod';
import { defineTool } from '../../../sdk/authoring.js';
import { allPages, openGitHub } from '../github/client.js';
import { whichRepository } from '../github/linked-repository.js';
import { offsetArgument, pageOf, readsGitHub } from '../github/tool-parts.js';

/** Worst first. */
const states = ['failure', 'pending', 'success'] as const;
type State = (typeof states)[number];

const reference = z
  .string()
  .max(300)
  .regex(/^(?!\.)\S+$/, 'expected a branch, tag or commit');

export const githubWorkflowRuns = defineTool({
  name: 'github_workflow_runs',
  description:
    "List a branch's latest GitHub Actions runs, newest first, with status, conclusion and URL. For one verdict on a commit use github_check_status.",
  input: z.object({ branch: reference, limit: z.int().min(1).max(100).default(10), ...whichRepository }),
  ...readsGitHub,
  async run({ branch, limit, ...which }, context) {
    const { request, at } = await openGitHub(context, which);
    const { data } = await request('GET /repos/{owner}/{repo}/actions/runs', { ...at, branch, per_page: limit });
    const runs = data.workflow_runs.map(
      ({ id, name, event, status, conclusion, head_sha: sha, created_at: createdAt, html_url: url }) => ({
        id,
        name,
        event,
        status,
        conclusion,
        sha,
        createdAt,
        url,
      }),
    );
    return { total: data.total_count, runs };
  },
});

export const githubCheckStatus = defineTool({
  name: 'github_check_status',
  description:
    "Give GitHub's verdict on a pushed branch or commit: success, failure, pending, or unknown if nothing has reported. Lists each check run and commit status, failures first.",
  input: z.object({ ref: reference, offset: offsetArgument, ...whichRepository }),
  ...readsGitHub,
  async run({ ref, offset, ...which }, context) {
    const { request, at } = await openGitHub(context, which);
    const runs = await allPages(async (paging) => {
      const { data, headers } = await request('GET /repos/{owner}/{repo}/commits/{ref}/check-runs', {
        ...at,
        ref,
        ...paging,
      });
      return { data: data.check_runs, headers };
    });
    // The combined state is not used, since it says `pending` where there is no status at all.
    const statuses = await allPages(async (paging) => {
      const { data, headers } = await request('GET /repos/{owner}/{repo}/commits/{ref}/status', {
        ...at,
        ref,
        ...paging,
      });
      return { data: data.statuses, headers };
    });
    const checks = [
      ...runs.items.map(({ name, status, conclusion, html_url: url }) => ({
        name,
        state: stateOf(conclusion ?? 'pending'),
        detail: conclusion ?? status,
        url,
      })),
      ...statuses.items.map(({ context: name, state, description: detail, target_url: url }) => ({
        name,
        state: stateOf(state),
        detail,
        url,
      })),
    ].sort((left, right) => states.indexOf(left.state) - states.indexOf(right.state));
    const worst = checks[0]?.state ?? 'unknown';
    const { items, ...paging } = pageOf(checks, offset, checks.length, context);
    return {
      ref,
      state: worst === 'success' && (runs.isCut || statuses.isCut) ? 'unknown' : worst,
      checks: items,
      ...paging,
    };
  },
});

/** As for a required check, a neutral or skipped one passes. */
function stateOf(outcome: string): State {
  if (outcome === 'pending') return 'pending';
  return ['success', 'neutral', 'skipped'].includes(outcome) ? 'success' : 'failure';
}
