import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { ToolError } from '../../sdk/errors.js';
import { minimalVariables } from '../host/exec/environment.js';

const runsNothing = ['-c', 'core.fsmonitor=false', '-c', 'core.hooksPath=/dev/null', '--no-optional-locks'];

/** Git's output. A failure throws. */
export async function git(
  cwd: string,
  args: readonly string[],
  { input, env }: { input?: Buffer; env?: Record<string, string> } = {},
): Promise<Buffer> {
  const child = spawn('git', [...runsNothing, ...args], {
    cwd,
    env: { ...minimalVariables(), ...env },
    windowsHide: true,
  });
  child.stdin.on('error', () => {}).end(input);
  const [[status], output, errors] = await Promise.all([
    once(child, 'close').catch(() =>
      Promise.reject(new ToolError('The fleet needs git. Install it, on the hub and on each worker.')),
    ),
    buffer(child.stdout),
    buffer(child.stderr),
  ]);
  if (status !== 0) throw new ToolError(`git ${args[0]} failed: ${errors.toString().trim()}`);
  return output;
}

/** Output that was asked for with `-z`. */
export function fieldsOf(output: Buffer): string[] {
  return output.toString().split('\0').slice(0, -1);
}
