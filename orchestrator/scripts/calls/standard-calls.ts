import * as z from 'zod';
import { read } from '../../../sdk/effects.js';
import { workspacePath } from '../../../sdk/schemas.js';
import { longestScriptMs } from '../../../sdk/scripts.js';
import { checkPage } from '../../../servers/common/browser/page-check.js';
import { describeExit } from '../../../servers/common/commands/command-report.js';
import { listingAll } from './file-calls.js';
import { type HostCalls, ownCall } from './host-call.js';
import { withinItsScript } from './service-calls.js';
import { writtenNotes } from './task-calls.js';

const keptCheckerBytes = 4000;

/** What standard scripts get besides, or in place of, the calls of every script. */
export const standardCalls: HostCalls = {
  // A gate that searches every file should not stop to ask about a key file.
  'fs.listAll': listingAll('read'),
  'task.writtenNotes': writtenNotes,
  'page.check': ownCall({ requires: ['workspace.read'], returns: 'json', like: 'visual_review', tool: checkPage }),
  'program.check': ownCall({
    requires: ['workspace.read'],
    returns: 'json',
    like: 'run_nodejs_script',
    tool: {
      input: z.object({ path: workspacePath, timeoutMs: z.int().min(1).max(longestScriptMs) }),
      effects: ({ path }) => [{ kind: 'script' }, read('.'), read(path)],
      timeoutMs: withinItsScript,
      async run({ path, timeoutMs }, { scripts }) {
        const options = { timeoutMs, keepBytes: keptCheckerBytes };
        const result = await scripts.runProgram({ code: { path }, readOnly: true }, options);
        const ending =
          result.stoppedAt === 'deadline' ? `It timed out after ${timeoutMs / 1000} s` : describeExit(result);
        const error = result.status === 0 && !result.stoppedAt ? undefined : [`${ending}.`, ...result.notes].join(' ');
        return { output: result.stdout + result.stderr, error };
      },
    },
  }),
};
