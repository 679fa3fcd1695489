import { spawn } from 'node:child_process';
import { ToolError } from '../../../sdk/errors.js';

const maxOutputBytes = 128 * 1024 * 1024;

export interface RipgrepRun {
  readonly cwd: string;
  readonly deadline: number;
  readonly signal: AbortSignal;
}

export interface RipgrepOutput {
  readonly stdout: string;
  readonly stderr: string;
  /** It was stopped at the deadline or at the size limit, so the output ends anywhere. */
  readonly cutShort: boolean;
}

/** Runs the bundled ripgrep, without a shell and without the user's ripgrep config. */
export async function runRipgrep(
  args: readonly string[],
  { cwd, deadline, signal }: RipgrepRun,
): Promise<RipgrepOutput> {
  const program = await ripgrepPath();
  return new Promise((resolve, reject) => {
    const child = spawn(program, ['--no-config', '--path-separator=/', ...args], {
      cwd,
      signal,
      timeout: Math.max(1, deadline - Date.now()),
      stdio: ['ignore', 'pipe', 'pipe'],
      windowsHide: true,
    });
    let bytes = 0;
    const collect = (stream: NodeJS.ReadableStream): Buffer[] => {
      const chunks: Buffer[] = [];
      stream.on('data', (chunk: Buffer) => {
        chunks.push(chunk);
        bytes += chunk.length;
        if (bytes > maxOutputBytes) child.kill();
      });
      return chunks;
    };
    const [stdout, stderr] = [collect(child.stdout), collect(child.stderr)];
    child.on('error', reject);
    child.on('close', () => {
      resolve({
        stdout: Buffer.concat(stdout).toString(),
        stderr: Buffer.concat(stderr).toString(),
        cutShort: child.killed,
      });
    });
  });
}

export async function ripgrepPath(): Promise<string> {
  try {
    return (await import('@vscode/ripgrep')).rgPath;
  } catch {
    throw new ToolError('ripgrep is missing for this platform. Install Gezel again without --omit=optional.');
  }
}
