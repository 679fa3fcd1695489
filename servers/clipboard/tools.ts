import * as z from 'zod';
import { count, defineTool, type Helper, type RunResult, readState, state, ToolError } from '../../sdk/authoring.js';
import { findClipboard, needsClipboard } from './clipboard-programs.js';

const maxChars = 1_000_000;
const timeoutMs = 15_000;

export const pbcopy = defineTool({
  name: 'pbcopy',
  argumentAliases: { content: 'text' },
  description:
    "Put text on the user's clipboard, on macOS, Linux or Windows. It replaces what was there, with no undo.",
  input: z.object({ text: z.string().min(1).max(maxChars) }),
  needs: [needsClipboard],
  effects: () => [state('clipboard')],
  async run({ text }, { exec }) {
    const { copy } = await findClipboard(exec);
    // On Linux the clipboard's content lives in the process that set it.
    const result = await exec.runHelper(copy, { input: text, timeoutMs, leavesDaemon: true });
    if (result.status !== 0) throw failure(copy, result);
    return `Copied ${count([...text].length, 'character')} to the clipboard.`;
  },
});

export const pbpaste = defineTool({
  name: 'pbpaste',
  description: "Read the text on the user's clipboard. The user is asked first, since it can hold passwords.",
  input: z.object({}),
  needs: [needsClipboard],
  effects: () => [readState('clipboard')],
  async plan(_args, { exec }) {
    await findClipboard(exec);
    return { preview: 'Read the text that is on your clipboard when the call runs.' };
  },
  async run(_args, { exec }) {
    const { paste, saysEmpty } = await findClipboard(exec);
    const result = await exec.runHelper(paste, { timeoutMs, stopAfterBytes: 4 * maxChars });
    if (result.stoppedAt === 'output')
      throw new ToolError('The clipboard holds more than 4 MB. Save it as a file instead.');
    if (result.status !== 0 && !saysEmpty?.test(result.stderr)) throw failure(paste, result);
    return result.stdout === '' || result.stdout.includes('\0') ? 'The clipboard holds no text.' : result.stdout;
  },
});

function failure({ program }: Helper, { stoppedAt, stderr, status }: RunResult): ToolError {
  const cause = stoppedAt ? `no answer in ${timeoutMs / 1000} s` : stderr.trim() || `exit code ${status}`;
  return new ToolError(`${program} could not reach the clipboard: ${cause}`);
}
