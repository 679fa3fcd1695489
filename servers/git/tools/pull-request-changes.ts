import * as z from 'zod';
import { defineTool } from '../../../sdk/authoring.js';
import { openGitHub } from '../github/client.js';
import { whichRepository } from '../github/linked-repository.js';
import { changedFiles, diffOf, isAt } from '../github/pull-request-files.js';
import { fittingStart, offsetArgument, pageOf, pullNumber, readsGitHub } from '../github/tool-parts.js';

const repositoryPath = z.string().min(1).max(4096).describe("From the repository's root");

export const githubPrFiles = defineTool({
  name: 'github_pr_files',
  description:
    'List the files that a GitHub pull request changes, with status and line counts, and with includePatch their patches. While hasMore is true, continue at nextOffset.',
  input: z.object({
    number: pullNumber,
    offset: offsetArgument,
    limit: z.int().min(1).max(200).default(100),
    paths: z.array(repositoryPath).max(50).optional().describe('Only these files or folders'),
    includePatch: z.boolean().default(false),
    ...whichRepository,
  }),
  ...readsGitHub,
  async run({ number, offset, limit, paths = [], includePatch, ...which }, context) {
    const { files, note } = await changedFiles(
      await openGitHub(context, which),
      number,
      includePatch ? 'read' : 'look',
    );
    const wanted = files.filter((file) => paths.length === 0 || paths.some((path) => isAt(path, file)));
    const { items, ...paging } = pageOf(wanted, offset, limit, context);
    return { files: items, ...paging, note };
  },
});

export const githubPrFile = defineTool({
  name: 'github_pr_file',
  description:
    "Show one file's patch in a GitHub pull request. For a very long one, github_pr_diff with path gives pages.",
  input: z.object({ number: pullNumber, path: repositoryPath, ...whichRepository }),
  ...readsGitHub,
  async run({ number, path, ...which }, context) {
    return (await diffOf(await openGitHub(context, which), number, path)).diff;
  },
});

export const githubPrDiff = defineTool({
  name: 'github_pr_diff',
  description:
    "Get a GitHub pull request's unified diff, or that of one file or folder, in pages of characters. While truncated is true, continue at nextOffset.",
  input: z.object({
    number: pullNumber,
    path: repositoryPath.optional(),
    offset: offsetArgument,
    limit: z.int().min(1).max(60_000).default(48_000).describe('A page also ends at the output cap'),
    ...whichRepository,
  }),
  ...readsGitHub,
  async run({ number, path, offset, limit, ...which }, context) {
    const { diff: whole, note } = await diffOf(await openGitHub(context, which), number, path);
    const diff = fittingStart(whole.slice(offset), limit, context);
    const truncated = offset + diff.length < whole.length;
    return {
      totalChars: whole.length,
      truncated,
      nextOffset: truncated ? offset + diff.length : undefined,
      note,
      diff,
    };
  },
});
