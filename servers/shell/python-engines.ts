import { dirname, join, parse } from 'node:path';
import * as z from 'zod';
import { type Context, type Effect, exec, type RunOptions, type RunResult, ToolError } from '../../sdk/authoring.js';
import shellSettings from './shell.settings.js';

export const memoryMegabytes = 512;
const probeTimeoutMs = 5000;
const dockerVariables = /^(DOCKER_\w+|XDG_RUNTIME_DIR)$/;
const env = { PYTHONUTF8: '1', PYTHONUNBUFFERED: '1', PYTHONDONTWRITEBYTECODE: '1', OPENBLAS_NUM_THREADS: '1' };

/** One way to run a piece of Python. */
export interface PythonEngine {
  readonly effect: Effect;
  /** What the user and the model have to know about it. */
  readonly note?: string;
  run(options: RunOptions): Promise<RunResult>;
}

/** The best that this machine has: the system's sandbox, Docker, or no confinement at all. */
export async function choosePythonEngine(context: Context, code: string): Promise<PythonEngine> {
  const { python: configured, dockerImage } = context.settings.section(shellSettings);
  const whyNoWall = await context.exec.whyNoWall();
  const python = await findPython(context, configured ? [configured] : ['python3', 'python']);
  if (python && !whyNoWall) return walled(context, python, code);
  if (await hasDockerImage(context, dockerImage)) return inDocker(context, dockerImage, code);

  const dockerAdvice = `Or start Docker and run: docker pull ${dockerImage}`;
  if (python) return unconfined(context, python, code, `${whyNoWall} ${dockerAdvice}`);
  const lack = configured ? `shell.python in settings.json names ${configured}, but there is` : 'There is';
  throw new ToolError(`${lack} no Python 3 outside the workspace. Install it. ${dockerAdvice}`, 'not-found');
}

function walled(context: Context, python: string, code: string): PythonEngine {
  async function run(options: RunOptions): Promise<RunResult> {
    const { executable, prefixes } = await inspect(context, python);
    const parts = ['bin', 'lib', 'lib64', 'pyvenv.cfg', 'Python', 'Resources'];
    const readable = prefixes.flatMap((prefix) => parts.map((part) => join(prefix, part)));
    const variables = { ...env, PATH: `${dirname(executable)}:/usr/bin:/bin` };
    const program = { program: executable, args: ['-'], readable, env: variables, memoryMegabytes };
    return context.exec.runWalled(program, { ...options, input: code });
  }
  return { effect: { kind: 'script' }, run };
}

function inDocker(context: Context, image: string, code: string): PythonEngine {
  const limits = [`--memory=${memoryMegabytes}m`, `--memory-swap=${memoryMegabytes}m`, '--cpus=1', '--pids-limit=64'];
  const walls = ['--network=none', '--read-only', '--cap-drop=ALL', '--security-opt=no-new-privileges', '--user=65534'];
  const variables = Object.entries(env).map(([name, value]) => `--env=${name}=${value}`);
  const container = [
    'run',
    '--rm',
    '--interactive',
    '--init',
    '--pull=never',
    ...limits,
    ...walls,
    ...variables,
    image,
  ];
  function run(options: RunOptions): Promise<RunResult> {
    // Killing the client does not end a container, so the container also has a deadline of its own.
    const deadline = ['timeout', '--signal=KILL', String(Math.ceil((options.timeoutMs ?? 0) / 1000) + 1)];
    const args = [...container, ...deadline, 'python', '-'];
    return context.exec.runHelper({ program: 'docker', args, inherit: dockerVariables }, { ...options, input: code });
  }
  return { effect: { kind: 'script' }, note: 'It ran in Docker, where the workspace is not visible.', run };
}

function unconfined(context: Context, python: string, code: string, advice: string): PythonEngine {
  const command = { program: python, args: ['-c', code], env };
  return {
    effect: exec(command),
    note: `WARNING: NO SANDBOX. This code has the user's full authority: the network, every file, no memory cap and no undo. ${advice}`,
    run: (options) => context.exec.run(command, options),
  };
}

async function findPython({ exec }: Context, names: readonly string[]): Promise<string | undefined> {
  for (const name of names) {
    const found = await exec.findHelper(name);
    if (found) return found;
  }
  return undefined;
}

const installation = z.object({ executable: z.string(), prefixes: z.array(z.string()) });

/** What is on the PATH may be a version manager's shim, which would not work behind the wall. */
async function inspect({ exec, fs }: Context, python: string): Promise<z.output<typeof installation>> {
  const question = `import json, os, sys
print(json.dumps({"executable": os.path.join(os.path.realpath(os.path.dirname(sys.executable)), os.path.basename(sys.executable)), "prefixes": [sys.prefix, sys.base_prefix]}))`;
  const helper = { program: python, args: ['-I', '-c', question], cwd: parse(fs.root).root };
  const { status, stdout, stderr } = await exec.runHelper(helper);
  if (status !== 0) throw new ToolError(`${python} is not a working Python 3: ${stderr.trim()}`);
  return installation.parse(JSON.parse(stdout.trim().split('\n').at(-1) ?? ''));
}

async function hasDockerImage({ exec }: Context, image: string): Promise<boolean> {
  if (!(await exec.findHelper('docker'))) return false;
  const helper = { program: 'docker', args: ['image', 'inspect', '--format={{.Id}}', image], inherit: dockerVariables };
  return (await exec.runHelper(helper, { timeoutMs: probeTimeoutMs })).status === 0;
}
