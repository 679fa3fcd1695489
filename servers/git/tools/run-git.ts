import * as z from 'zod';
import { defineTool } from '../../../sdk/authoring.js';
import { timeoutArgument, windDownMs } from '../../common/commands/command-report.js';
import { needsGit } from '../../common/git/hardened-git.js';
import { subcommands } from '../reading/options.js';
import { readGit } from '../reading/read-git.js';
import { effectsOf, parseRequest } from '../reading/request.js';
import { Repository } from '../repository.js';

export const runGit = defineTool({
  name: 'run_git',
  description:
    'Run a read-only git command in the workspace, with no shell. To branch, commit or push, use the git tool.',
  input: z.object({
    subcommand: z.enum(subcommands),
    args: z.array(z.string()).max(200).default([]),
    timeoutMs: timeoutArgument(30_000),
  }),
  needs: [needsGit],
  effects: ({ subcommand, args }) => effectsOf(parseRequest(subcommand, args)),
  timeoutMs: ({ timeoutMs }) => timeoutMs + windDownMs,
  async run({ subcommand, args, timeoutMs }, context) {
    const output = await readGit(await Repository.open(context, timeoutMs), parseRequest(subcommand, args));
    return output || `git ${subcommand} printed nothing.`;
  },
});
