import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ToolError } from '../../../sdk/errors.js';
import type { Environment, Exec } from '../../../sdk/exec.js';
import { shorten } from '../../../sdk/wording.js';
import { type Harness, type Sighting, tokenVariable, urlPlaceholder } from './harness.js';

const keptOutputBytes = 64 * 1024;
const shownErrorLines = 5;

export interface Launch {
  readonly harness: Harness;
  readonly args: readonly string[];
  readonly variables: Environment;
  readonly endpoint: { readonly url: string; readonly token: string };
  readonly prompt: string;
  /** Only a harness that keeps its own tools has any use for the workspace. */
  readonly inWorkspace: boolean;
  /** If this throws, the harness is ended and the error is passed on. */
  onSighting(sighting: Sighting): void;
}

/** Runs a harness to its end, and returns its last words. */
export async function launchHarness(exec: Exec, launch: Launch, abort: (reason: unknown) => void): Promise<string> {
  const { harness, endpoint } = launch;
  let answer: string | undefined;
  let failure: string | undefined;
  let unfinishedLine = '';
  const take = (text: string): void => {
    const [first = '', ...others] = text.split('\n');
    const lines = [unfinishedLine + first, ...others];
    unfinishedLine = lines.pop() ?? '';
    for (const sighting of lines.flatMap((line) => harness.read(parseLine(line)))) {
      if (sighting.type === 'said' && sighting.text.trim()) answer = sighting.text.trim();
      if (sighting.type === 'failed') failure = sighting.message;
      launch.onSighting(sighting);
    }
  };

  // In an empty folder it finds no hooks, servers or instructions that came with a repository.
  const cwd = launch.inWorkspace ? undefined : mkdtempSync(join(tmpdir(), 'gezel-harness-'));
  const command = {
    program: harness.program,
    args: launch.args.map((word) => word.replace(urlPlaceholder, endpoint.url)),
    cwd,
    env: { ...withLoopbackDirect(launch.variables), ...harness.env, [tokenVariable]: endpoint.token },
    inherit: harness.ownVariables,
  };
  try {
    const { status, signal, stderr } = await exec.runHelper(command, {
      input: launch.prompt,
      keepBytes: keptOutputBytes,
      onOutput(text, stream) {
        try {
          if (stream === 'stdout') take(text);
        } catch (error) {
          abort(error);
        }
      },
    });
    take('\n');
    if (status === 0 && failure === undefined) return answer ?? '';
    const cause = failure ?? stderr.trim().split('\n').slice(-shownErrorLines).join('\n');
    throw new ToolError(`${harness.title} failed (${signal ?? `status ${status}`}). ${shorten(cause, 2000)}`.trim());
  } finally {
    if (cwd) rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** A proxy could not reach the endpoint, and would see its token. */
function withLoopbackDirect(variables: Environment): Environment {
  const given = variables.no_proxy ?? variables.NO_PROXY;
  const direct = given === '*' ? given : [given, '127.0.0.1'].filter(Boolean).join(',');
  return { ...variables, NO_PROXY: direct, no_proxy: direct };
}
