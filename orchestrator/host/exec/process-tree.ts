import { type ChildProcess, type SpawnOptions, type StdioOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, messageOf, ToolError } from '../../../sdk/errors.js';
import type { Environment, Exit, RunningProcess } from '../../../sdk/exec.js';
import { emptiesSoon, endGroupsOf } from './process-groups.js';
import { endWindowsTree, endWithThisProcess } from './watchdog.js';

/** How long after its exit a program's children may go on writing, as `tee` in a process substitution does. */
const lingerMs = 250;
const isWindows = process.platform === 'win32';

type Launcher = (program: string, args: readonly string[], options: SpawnOptions) => ChildProcess;

export interface Launch {
  /** An absolute path. On Windows it may be a `.cmd` shim. */
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd: string;
  /** All of its environment. */
  readonly env: Environment;
  /** For further descriptors. The default is three pipes. */
  readonly stdio?: StdioOptions;
  /** The arguments are a Windows command line already, and get no quotes. */
  readonly verbatim?: boolean;
  readonly leavesDaemon?: boolean;
}

/** A program and all that it starts. They end together: on request, when the program exits, and when this process ends. */
export class ProcessTree implements RunningProcess {
  readonly exited: Promise<Exit>;
  private ending?: Promise<void>;

  private constructor(
    readonly child: ChildProcess,
    readonly pid: number,
    leavesDaemon: boolean,
  ) {
    // A program may exit without reading its input.
    child.stdin?.on('error', () => {});
    this.exited = this.follow(leavesDaemon).finally(endWithThisProcess(pid));
  }

  static async start(launch: Launch): Promise<ProcessTree> {
    const { program, args, cwd, env, stdio = 'pipe', verbatim, leavesDaemon = false } = launch;
    const launcher = await launcherFor(launch);
    try {
      const options = { cwd, env, stdio, detached: !isWindows, windowsHide: true, windowsVerbatimArguments: verbatim };
      const child = launcher(program, args, options);
      if (child.pid === undefined) throw (await once(child, 'error'))[0];
      return new ProcessTree(child, child.pid, leavesDaemon);
    } catch (error) {
      throw new ToolError(`Could not start ${program}: ${explainFailure(error, cwd)}.`);
    }
  }

  get stdin(): Writable {
    return piped(this.child.stdin);
  }

  get stdout(): Readable {
    return piped(this.child.stdout);
  }

  get stderr(): Readable {
    return piped(this.child.stderr);
  }

  end(): Promise<Exit> {
    // Once it has exited, its id may come to mean another process.
    if (this.child.exitCode === null && this.child.signalCode === null) this.endAll();
    return this.exited;
  }

  private endAll(): Promise<void> {
    this.ending ??= isWindows ? Promise.resolve(endWindowsTree(this.pid)) : endGroupsOf(this.pid);
    return this.ending;
  }

  private async follow(leavesDaemon: boolean): Promise<Exit> {
    const { child } = this;
    const closed = new Promise((resolve) => child.once('close', resolve));
    const lingered = (): Promise<unknown> => Promise.race([closed, sleep(lingerMs)]);
    await new Promise((resolve) => child.once('exit', resolve));
    await lingered();
    const endedLeftovers = !this.ending && !leavesDaemon && !isWindows && !(await emptiesSoon(this.pid));
    await (endedLeftovers ? this.endAll() : this.ending);
    if (!leavesDaemon) await lingered();
    // A daemon may hold the pipes open for good.
    for (const stream of child.stdio) stream?.destroy();
    return { status: child.exitCode ?? undefined, signal: child.signalCode ?? undefined, endedLeftovers };
  }
}

/** Windows runs a `.cmd` file through cmd.exe, whose quoting rules cross-spawn knows. */
async function launcherFor({ program, args }: Launch): Promise<Launcher> {
  if (!isWindows || /\.(exe|com)$/i.test(program)) return spawn;
  if (args.some((argument) => /[\r\n]/.test(argument)))
    throw new ToolError(`${program} runs through cmd.exe, which cannot pass a line break in an argument.`, 'invalid');
  return (await import('cross-spawn')).default;
}

function explainFailure(error: unknown, cwd: string): string {
  const code = codeOf(error);
  if (code === 'ENOENT') return existsSync(cwd) ? 'it, or its interpreter, is missing' : `there is no folder ${cwd}`;
  if (code === 'EACCES') return 'it is not executable';
  if (code === 'E2BIG') return 'its arguments are too long. Put them in a file';
  if (code === 'ERR_INVALID_ARG_VALUE') return 'an argument holds a NUL character';
  return messageOf(error);
}

function piped<Stream>(stream: Stream | null): Stream {
  if (!stream) throw new Error('That stream of the process is not a pipe.');
  return stream;
}
