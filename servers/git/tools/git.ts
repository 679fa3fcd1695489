import * as z from 'zod';
import { type Context, defineTool, look, read, ToolError, workspacePath } from '../../../sdk/authoring.js';
import { reportRun, timeoutArgument, windDownMs } from '../../common/commands/command-report.js';
import { needsGit } from '../../common/git/hardened-git.js';
import { withoutLogins } from '../../common/git/remote-address.js';
import { readGit } from '../reading/read-git.js';
import { type GitRequest, parseRequest, scopeOf } from '../reading/request.js';
import { Repository } from '../repository.js';
import { branching } from '../writing/branching.js';
import { type Change, commandOf, planOf } from '../writing/change.js';
import { committing } from '../writing/committing.js';
import { pushing } from '../writing/pushing.js';
import { adding, unstaging } from '../writing/staging.js';

const word = z
  .string()
  .regex(/^[^-\s]\S*$/, 'expected a name without spaces or a leading dash')
  .max(250);

const input = z.object({
  action: z.enum(['status', 'diff', 'branch', 'add', 'unstage', 'commit', 'push']),
  paths: z
    .array(workspacePath)
    .min(1)
    .max(200)
    .optional()
    .describe('For add, unstage, status and diff; "." is everything'),
  message: z.string().trim().min(1).max(20_000).optional().describe('For commit'),
  name: word.optional().describe('The branch to create, switch to or push. Without it, branch lists them'),
  from: word.optional().describe('Where a new branch starts'),
  remote: word.optional().describe('For push'),
  staged: z.boolean().optional().describe('For diff: what a commit would hold'),
  timeoutMs: timeoutArgument(120_000),
});
type Arguments = z.output<typeof input>;

const argumentsByAction: Readonly<Record<Arguments['action'], readonly string[]>> = {
  status: ['paths'],
  diff: ['paths', 'staged'],
  branch: ['name', 'from'],
  add: ['paths'],
  unstage: ['paths'],
  commit: ['message'],
  push: ['name', 'remote'],
};

export const git = defineTool({
  name: 'git',
  argumentAliases: { branch: 'name', files: 'paths' },
  description:
    'Change the repository: create or switch a branch, add or unstage files, commit what is staged, push one branch (never by force). The user sees what will be committed or pushed, and approves. For history use run_git.',
  input,
  needs: [needsGit],
  effects: ({ action, paths = [] }) => [
    read('.'),
    ...paths.map(scopeOf).map(action === 'add' || action === 'diff' ? read : look),
  ],
  mayAlso: ['write', 'exec', 'send'],
  timeoutMs: ({ timeoutMs }) => timeoutMs + windDownMs,
  async plan(args, context) {
    refuseStrayArguments(args);
    return lookingOf(args) ? { preview: `git ${args.action}` } : planOf(await changeOf(args, context));
  },
  async run(args, context) {
    const looking = lookingOf(args);
    if (looking)
      return (await readGit(await Repository.open(context), looking)) || `git ${args.action} printed nothing.`;
    const change = await changeOf(args, context);
    const report = await reportRun(context, { timeoutMs: args.timeoutMs }, async ({ onOutput, ...options }) => {
      const result = await context.exec.run(commandOf(change), {
        ...options,
        input: change.input,
        onOutput: (text, stream) => onOutput?.(withoutLogins(text), stream),
      });
      // Git says how it went on stderr, also when all is well.
      return { ...result, stdout: withoutLogins(result.stdout + result.stderr), stderr: '' };
    });
    return change.summary ?? report;
  },
});

/** A commit that ignored its `paths`, say, would hold other files than the caller meant. */
function refuseStrayArguments({ action, timeoutMs: _always, ...given }: Arguments): void {
  const stray = Object.keys(given).find((name) => !argumentsByAction[action].includes(name));
  if (stray)
    throw new ToolError(
      `The action ${action} takes no ${stray}, only ${argumentsByAction[action].join(' and ')}.`,
      'invalid',
    );
}

function lookingOf({ action, paths = [], staged, name }: Arguments): GitRequest | undefined {
  if (action === 'status') return parseRequest('status', ['--short', '--branch', '--', ...paths]);
  if (action === 'diff') return parseRequest('diff', [...(staged ? ['--cached'] : []), '--', ...paths]);
  return action === 'branch' && name === undefined ? parseRequest('branch', ['-vv']) : undefined;
}

async function changeOf({ action, paths, message, name, from, remote }: Arguments, context: Context): Promise<Change> {
  const repository = await Repository.open(context);
  if (action === 'push') return pushing(repository, name, remote);
  if (action === 'branch' && name) return branching(repository, name, from);
  if (action === 'commit' && message) return committing(repository, message);
  if (action === 'add' && paths) return adding(repository, paths);
  if (action === 'unstage' && paths) return unstaging(repository, paths);
  throw new ToolError(`The action ${action} needs ${argumentsByAction[action][0]}.`, 'invalid');
}
