import * as z from 'zod';
import { type Context, defineTool, readState, shorten, state, ToolError } from '../../../sdk/authoring.js';
import { withEndsFirst } from '../../common/commands/command-report.js';
import { BackgroundJob } from '../background-job.js';
import { findingFolders } from '../current-folder.js';
import { commandArgument, planShellCommand, shellCommand } from '../shell-command.js';

const maxRunningJobs = 16;
const maxFinishedJobs = 16;
/** Long enough for a mistyped command to fail in the reply to `start`. */
const firstLookMs = 300;
const untilWaitMs = 30_000;

const input = z.object({
  action: z.enum(['start', 'poll', 'stop', 'list']),
  command: commandArgument.optional().describe('For start'),
  cwd: z.string().optional().describe('For start'),
  id: z.string().optional().describe('For poll and stop'),
  until: z.string().min(1).optional().describe('For start and poll: wait until the new output holds this text'),
  waitMs: z.int().min(0).max(600_000).optional().describe('Wait this long for the job to end, or for until'),
});
type Input = z.output<typeof input>;

export const bashBackground = defineTool({
  name: 'bash_background',
  description:
    'Run a long shell command, such as a dev server, build or tail -f, without waiting for it. start gives an id, poll the output that is new, stop ends it with all that it started. The user approves start. Jobs end with this server.',
  input,
  effects: ({ action }) => (action === 'start' ? findingFolders : [(action === 'stop' ? state : readState)('shell')]),
  mayAlso: ['exec'],
  async plan(args, context) {
    if (args.action !== 'start') return { preview: `${args.action} ${args.id ?? 'the background jobs'}` };
    requireRoom(jobsOf(context));
    const plan = await planShellCommand(context, commandOf(args), args.cwd);
    return { ...plan, preview: `${plan.preview} It keeps running in the background.` };
  },
  timeoutMs: ({ waitMs = 0 }) => waitMs + 120_000,
  async run(args, context) {
    const { action, until, waitMs = until ? untilWaitMs : action === 'start' ? firstLookMs : 0 } = args;
    const jobs = jobsOf(context);
    if (action === 'list') return [...jobs.values()].map(describeJob).join('\n') || 'No background jobs.';

    const job = action === 'start' ? await start(args, context) : find(jobs, args);
    const isAwaited = (output: string): boolean => until !== undefined && output.includes(until);
    if (action === 'stop') await job.stop();
    else await job.wait(waitMs, context.signal, isAwaited);
    const output = job.takeOutput();
    const missed = until !== undefined && !isAwaited(output) ? ` It has not printed ${JSON.stringify(until)}.` : '';
    return `${job.id} ${job.status}.${missed}\n${withEndsFirst(output, { output }, context.outputChars) || 'No new output.'}`;
  },
});

const jobsByCaller = (): Map<string, Map<string, BackgroundJob>> => new Map();

function jobsOf({ exec, call }: Context): Map<string, BackgroundJob> {
  const byCaller = exec.keep(jobsByCaller);
  const key = JSON.stringify([call.caller, call.gezel]);
  const jobs = byCaller.get(key) ?? new Map<string, BackgroundJob>();
  byCaller.set(key, jobs);
  return jobs;
}

async function start(args: Input, context: Context): Promise<BackgroundJob> {
  const line = commandOf(args);
  const job = new BackgroundJob(line, await context.exec.start(await shellCommand(context, line, args.cwd)));
  const jobs = jobsOf(context);
  const finished = [...jobs.values()].filter(({ isRunning }) => !isRunning);
  for (const { id } of finished.slice(0, -maxFinishedJobs)) jobs.delete(id);
  jobs.set(job.id, job);
  return job;
}

function commandOf({ command }: Input): string {
  if (command === undefined) throw new ToolError('start needs a command.', 'invalid');
  return command;
}

function requireRoom(jobs: ReadonlyMap<string, BackgroundJob>): void {
  if ([...jobs.values()].filter(({ isRunning }) => isRunning).length >= maxRunningJobs)
    throw new ToolError(`${maxRunningJobs} background jobs are running already. Stop one first; list shows them.`);
}

function find(jobs: ReadonlyMap<string, BackgroundJob>, { action, id }: Input): BackgroundJob {
  const job = jobs.get(id ?? '');
  if (job) return job;
  const problem = id === undefined ? `${action} needs an id.` : `You have no background job ${id}.`;
  const known =
    jobs.size > 0 ? `Yours are: ${[...jobs.keys()].join(', ')}.` : 'None has started since this server did.';
  throw new ToolError(`${problem} ${known}`, 'not-found');
}

function describeJob({ id, status, command, hasUnread }: BackgroundJob): string {
  return `${id} ${status}${hasUnread ? ', new output' : ''}: ${shorten(command.replace(/\s+/g, ' '), 200)}`;
}
