import { execFile } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { bubblewrapArguments, type Confinement, seatbeltProfile } from '../../../policy/sandbox-profiles.js';
import { messageOf } from '../../../sdk/errors.js';
import { shorten } from '../../../sdk/wording.js';
import { lazy } from '../../../servers/common/lazy.js';
import { findProgram } from '../programs.js';
import type { CommandLine } from './limits.js';

const probeTimeoutMs = 15_000;

/** An operating system's sandbox that is known to work here. */
export interface OsWall {
  readonly kind: 'bubblewrap' | 'seatbelt';
  /** `command.program` is an absolute path that the confinement lets it read; see `filesOfProgram`. */
  confine(command: CommandLine, confinement: Confinement): CommandLine;
}

export interface NoWall {
  readonly kind: 'none';
  /** Why there is none and how to get one, as sentences. */
  readonly advice: string;
}

/** Starts a program behind the wall to see that it holds up here. Many systems have bubblewrap but forbid its use. */
export async function probeWall(): Promise<OsWall | NoWall> {
  const wall = wallOfPlatform();
  if (wall.kind === 'none') return wall;
  const node = process.execPath;
  try {
    await runToEnd(
      wall.confine({ program: node, args: ['--version'] }, { cwd: '/', readable: filesOfProgram(node), writable: [] }),
    );
    return wall;
  } catch (error) {
    const fix =
      wall.kind === 'seatbelt'
        ? 'Start Gezel outside any other sandbox.'
        : 'Allow it to create user namespaces: on Ubuntu through an AppArmor profile, in a container through its security options (docs/sandbox.md).';
    return { kind: 'none', advice: `${wall.kind} does not work here (${complaintOf(error)}). ${fix}` };
  }
}

/** The probe's result, which holds for the life of this process. */
export const probedWall: () => Promise<OsWall | NoWall> = lazy(probeWall);

/** What has to be readable for a program to start: itself, and the libraries that were installed with it. */
export function filesOfProgram(program: string): string[] {
  const real = realpathSync.native(program);
  const libraries = join(dirname(dirname(real)), 'lib');
  if (/^\/usr\//.test(real)) return [];
  return existsSync(libraries) ? [real, realpathSync.native(libraries)] : [real];
}

/** For a short helper. Returns its output, and throws unless it succeeds. */
export async function runToEnd({ program, args, env = {} }: CommandLine, input = ''): Promise<string> {
  const running = promisify(execFile)(program, args, { env, timeout: probeTimeoutMs, maxBuffer: 256 * 1024 ** 2 });
  running.child.stdin?.on('error', () => {}).end(input);
  return (await running).stdout;
}

function wallOfPlatform(): OsWall | NoWall {
  if (process.platform === 'darwin') {
    return {
      kind: 'seatbelt',
      confine: ({ program, args }, confinement) => ({
        program: '/usr/bin/sandbox-exec',
        args: ['-p', seatbeltProfile(confinement), program, ...args],
        env: confinement.env ?? {},
      }),
    };
  }
  if (process.platform !== 'linux')
    return { kind: 'none', advice: 'Gezel has none for this system. On Windows, run it under WSL 2 with bubblewrap.' };
  const bwrap = findProgram('bwrap');
  if (!bwrap) return { kind: 'none', advice: 'Install bubblewrap, as with: sudo apt install bubblewrap.' };
  return {
    kind: 'bubblewrap',
    confine: ({ program, args }, confinement) => ({
      program: bwrap,
      args: [...bubblewrapArguments(confinement), program, ...args],
      env: {},
    }),
  };
}

function complaintOf(error: unknown): string {
  const { stderr } = Object(error);
  return shorten((String(stderr ?? '').trim() || messageOf(error)).split('\n')[0] ?? '', 200);
}
