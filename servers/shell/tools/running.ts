import * as z from 'zod';
import { defineTool } from '../../../sdk/authoring.js';
import { reportRun, timeoutArgument, windDownMs } from '../../common/commands/command-report.js';
import { findingFolders } from '../current-folder.js';
import { commandArgument, planShellCommand, shellCommand } from '../shell-command.js';

export const runShell = defineTool({
  name: 'run_shell',
  description:
    'Run a command in a new shell (bash or zsh; cmd.exe on Windows) with stdin closed. Gives the exit code, stdout and stderr. The user approves it; there is no undo. For servers and watchers use bash_background.',
  input: z.object({ command: commandArgument, cwd: z.string().optional(), timeoutMs: timeoutArgument(120_000) }),
  effects: () => findingFolders,
  mayAlso: ['exec'],
  plan: ({ command, cwd }, context) => planShellCommand(context, command, cwd),
  timeoutMs: ({ timeoutMs }) => timeoutMs + windDownMs,
  async run({ command: line, cwd, timeoutMs }, context) {
    const command = await shellCommand(context, line, cwd);
    const reporting = { timeoutMs, folder: command.folder, whenSlow: 'Raise timeoutMs, or use bash_background.' };
    return reportRun(context, reporting, (options) => context.exec.run(command, options));
  },
});
