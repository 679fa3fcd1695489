import { realpathSync } from 'node:fs';
import { basename, delimiter, isAbsolute, resolve } from 'node:path';
import { relativeInside } from '../../../policy/wall.js';
import { ToolError } from '../../../sdk/errors.js';
import type { Command, Environment, Helper } from '../../../sdk/exec.js';
import { findProgram, foldersIn, searchPath } from '../programs.js';
import { minimalVariables, withPath } from './environment.js';
import type { Launch } from './process-tree.js';

/**
 * Node hands a child sockets for its output, and Linux cannot open those by name, which breaks `echo x > /dev/stderr`.
 * So each stream goes through a real pipe and a `cat`, which is no child of the command and ends at the end of its input.
 */
const throughPipes = `relay() { trap '' TERM; /bin/cat <&0 & }; [ -x /bin/cat ] && exec > >(relay) 2> >(relay >&2); exec "$0" -c -- "$1"`;

/**
 * How to start a command that the user approved or configured. It gets `variables`, the user's PATH and the command's
 * own `env`, whose PATH, if it has one, is the one that is searched.
 */
export async function commandLaunch(command: Command, cwd: string, variables: Environment): Promise<Launch> {
  const ownPath = Object.entries(command.env ?? {}).find(([name]) => name.toUpperCase() === 'PATH')?.[1];
  const folders = [...(command.pathFirst ?? []), ...(ownPath === undefined ? await searchPath() : foldersIn(ownPath))];
  const env = withPath({ ...variables, ...command.env }, folders);
  if ('shell' in command) return { ...shellFor(command.shell, folders), cwd, env };
  const name = basename(command.program) === command.program ? command.program : resolve(cwd, command.program);
  const program = findProgram(name, folders);
  if (!program) throw missingProgram(name, folders);
  return { program, args: command.args, cwd, env };
}

/** How to start a helper. Neither it nor anything that it looks for on its PATH comes from the workspace. */
export async function helperLaunch(helper: Helper, workspaceRoot: string): Promise<Launch> {
  const folders = await foldersOutside(workspaceRoot);
  const program = await locateHelper(helper.program, workspaceRoot);
  if (!program) throw missingProgram(helper.program, folders, ' outside the workspace');
  const notFromCwd = process.platform === 'win32' && { NoDefaultCurrentDirectoryInExePath: '1' };
  const env = withPath({ ...minimalVariables(helper.inherit), ...helper.env, ...notFromCwd }, folders);
  return { program, args: helper.args, cwd: helper.cwd ?? workspaceRoot, env };
}

export async function locateHelper(name: string, workspaceRoot: string): Promise<string | undefined> {
  if (!isAbsolute(name) && basename(name) !== name) return undefined;
  for (const folder of await foldersOutside(workspaceRoot)) {
    const found = findProgram(name, [folder]);
    if (found && isOutside(workspaceRoot, found)) return found;
  }
  return undefined;
}

async function foldersOutside(workspaceRoot: string): Promise<string[]> {
  return (await searchPath()).filter((folder) => isOutside(workspaceRoot, folder));
}

function isOutside(root: string, path: string): boolean {
  try {
    return [path, realpathSync.native(path)].every((spelling) => relativeInside(root, spelling) === undefined);
  } catch {
    return false;
  }
}

/** Models write for bash, so the user's own shell is used only if it reads the same language. */
function shellFor(line: string, folders: readonly string[]): Pick<Launch, 'program' | 'args' | 'verbatim'> {
  if (process.platform === 'win32') {
    if (/[\r\n]/.test(line)) throw new ToolError('cmd.exe takes one line. Join the commands with &&.', 'invalid');
    return { program: process.env.COMSPEC ?? 'cmd.exe', args: ['/d', '/s', '/c', `"${line}"`], verbatim: true };
  }
  const preferred = /\/(bash|zsh)$/.test(process.env.SHELL ?? '') ? process.env.SHELL : undefined;
  const program = (preferred && findProgram(preferred)) || findProgram('bash', folders);
  if (!program) return { program: '/bin/sh', args: ['-c', '--', line] };
  return { program, args: process.platform === 'linux' ? ['-c', throughPipes, program, line] : ['-c', '--', line] };
}

function missingProgram(name: string, folders: readonly string[], where = ''): ToolError {
  const tried = isAbsolute(name) ? '' : ` Install it, or put it on the PATH. Tried: ${folders.join(delimiter)}`;
  return new ToolError(`There is no executable program ${name}${where}.${tried}`, 'not-found');
}
