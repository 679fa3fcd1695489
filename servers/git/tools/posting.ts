import * as z from 'zod';
import { type Context, defineTool, httpEffect, type Plan, ToolError } from '../../../sdk/authoring.js';
import { findSecrets } from '../../common/security/secrets.js';
import { openGitHub } from '../github/client.js';
import { GitHubError } from '../github/failures.js';
import { linkedRepository, type WhichRepository, whichRepository } from '../github/linked-repository.js';
import { postsToGitHub, pullNumber } from '../github/tool-parts.js';

/** GitHub's own limit. */
const markdown = z.string().max(65_536);
const branch = z.string().min(1).max(300);

export const githubPrComment = defineTool({
  name: 'github_pr_comment',
  description:
    "Post a general comment on a GitHub pull request, in the user's name and once they approve. Returns its id and URL.",
  input: z.object({ number: pullNumber, body: markdown.regex(/\S/, 'expected some text'), ...whichRepository }),
  ...postsToGitHub,
  plan: ({ number, body, ...which }, context) => planPost(context, which, `Comment on pull request ${number}`, body),
  async run({ number, body, ...which }, context) {
    const { request, at } = await openGitHub(context, which);
    const { data } = await request('POST /repos/{owner}/{repo}/issues/{issue_number}/comments', {
      ...at,
      issue_number: number,
      body,
    });
    return { id: data.id, url: data.html_url };
  },
});

export const githubPrCreate = defineTool({
  name: 'github_pr_create',
  description:
    'Open a GitHub pull request, once the user approves. It does not push, so push head first with the git tool. Returns its number and URL.',
  input: z.object({
    title: z.string().trim().min(1).max(256),
    head: branch.describe('The branch with the changes; owner:branch for a fork'),
    base: branch.describe('The branch to merge into'),
    body: markdown.optional(),
    draft: z.boolean().optional(),
    ...whichRepository,
  }),
  ...postsToGitHub,
  plan: ({ title, head, base, body = '', draft, ...which }, context) =>
    planPost(
      context,
      which,
      `Open a ${draft ? 'draft ' : ''}pull request from ${head} into ${base}`,
      `${title}\n\n${body}`,
    ),
  async run({ title, head, base, body, draft, ...which }, context) {
    const { request, at } = await openGitHub(context, which);
    try {
      const { data } = await request('POST /repos/{owner}/{repo}/pulls', { ...at, title, head, base, body, draft });
      return { number: data.number, url: data.html_url };
    } catch (error) {
      const lacksHead = error instanceof GitHubError && error.message.includes('head is invalid');
      throw lacksHead ? new ToolError(`${error.message} Push the branch ${head} first.`, 'invalid') : error;
    }
  },
});

async function planPost(context: Context, which: WhichRepository, what: string, text: string): Promise<Plan> {
  const { apiUrl, host, owner, repo, token, tokenFix } = await linkedRepository(context, which);
  if (!token) throw new ToolError(`Posting to ${host} needs a token. ${tokenFix}`, 'not-found');
  const secret = findSecrets('', text).find(({ severity }) => severity === 'critical');
  if (secret || text.includes(token))
    throw new ToolError(
      `The text holds a credential${secret ? ` on line ${secret.line}` : ''}. Take it out.`,
      'invalid',
    );
  return {
    preview: `${what} in ${owner}/${repo} on ${host}:\n\n${text.trimEnd()}`,
    effects: [httpEffect('POST', apiUrl)],
    inputs: { repository: `${apiUrl}/repos/${owner}/${repo}` },
  };
}
