import {
  type Context,
  defineWorker,
  type Helper,
  type RunOptions,
  type RunResult,
  shorten,
  ToolError,
} from '../../sdk/authoring.js';

export const audioWorker = defineWorker<typeof import('./audio.worker.js')>({ name: 'audio' });

/** Of a recording that is held in memory. */
export const maxSeconds = 2 * 60 * 60;

/** A private folder with these files, which is removed afterwards, after a cancellation too. */
export async function inScratch<Result>(
  { workers }: Context,
  files: Readonly<Record<string, Uint8Array>>,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = await workers.run(audioWorker, 'makeScratch', files, { background: true });
  try {
    return await work(folder);
  } finally {
    await workers.run(audioWorker, 'removeScratch', folder, { background: true });
  }
}

/** The first of these programs that is installed. */
export async function findProgram({ exec }: Context, names: readonly string[], fix: string): Promise<string> {
  for (const name of names) {
    const found = await exec.findHelper(name);
    if (found) return found;
  }
  throw new ToolError(`${names[0]} is not installed. ${fix}`, 'not-found');
}

/** `name` is what a failure calls the program. */
export async function runProgram(
  { exec }: Context,
  name: string,
  helper: Helper,
  options?: RunOptions,
): Promise<RunResult> {
  const result = await exec.runHelper(helper, options);
  if (result.status !== 0) throw programFailure(name, result);
  return result;
}

export function programFailure(name: string, { stderr, status, signal }: RunResult): ToolError {
  const lines = stderr.trim().split(/\r?\n/);
  const cause = lines.find((line) => /^(error|fatal)\b/i.test(line)) ?? lines.at(-1);
  return new ToolError(`${name} failed: ${shorten(cause || (signal ?? `status ${status}`), 300)}`);
}
