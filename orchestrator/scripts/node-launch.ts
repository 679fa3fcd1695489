import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Confinement } from '../../policy/sandbox-profiles.js';
import type { Installation } from '../config/installation.js';
import type { Launch } from '../host/exec/process-tree.js';
import { type CommandLine, withLimits } from '../host/sandbox/limits.js';
import { filesOfProgram, type NoWall, type OsWall } from '../host/sandbox/os-wall.js';
import type { Workspace } from '../host/workspaces.js';
import { guestFolder } from './source/shipped.js';

/** What Node needs besides its heap: code, thread stacks, and on Node 24 and later a large reservation. */
const overheadMegabytes = Number.parseInt(process.versions.node, 10) >= 24 ? 896 : 384;

export type Guest = 'node-script' | 'node-program' | 'quickjs-script';

/** One of our guest programs in a Node that has the permission model on, inside the wall if there is one. */
export function sandboxedNode(
  installation: Installation,
  guest: Guest,
  wall: OsWall | NoWall,
  confinement: Confinement,
  memoryMegabytes: number,
): Launch {
  const { cwd, env, overlay } = confinement;
  const guests = realpathSync.native(guestFolder(installation));
  const writable = [...confinement.writable, ...(overlay ? [overlay.folder] : [])];
  const knows = (flag: string): boolean => process.allowedNodeEnvironmentFlags.has(flag);
  const args = [
    knows('--permission') ? '--permission' : '--experimental-permission',
    ...outermost([guests, ...confinement.readable, ...writable]).map((path) => `--allow-fs-read=${path}`),
    ...outermost(writable).map((path) => `--allow-fs-write=${path}`),
    // node:sqlite opens files without asking the permission model.
    ...(knows('--experimental-sqlite') ? ['--no-experimental-sqlite'] : []),
    ...['--experimental-vm-modules', '--no-warnings', `--max-old-space-size=${memoryMegabytes}`],
    // Interrupted at its deadline, it prints where it was.
    ...(guest === 'node-program' ? ['--trace-sigint'] : []),
    // A process cannot end while V8 optimises QuickJS, which takes longer than a short script runs.
    // With this budget only a long one sets that off.
    ...(guest === 'quickjs-script' ? ['--wasm-tiering-budget=100000000'] : []),
    join(guests, `${guest}.cjs`),
  ];
  const node: CommandLine = { program: realpathSync.native(process.execPath), args, env };
  const readable = [...filesOfProgram(node.program), guests, ...confinement.readable];
  const confined = wall.kind === 'none' ? node : wall.confine(node, { ...confinement, readable });
  const limited = withLimits(confined, memoryMegabytes + overheadMegabytes);
  return { ...limited, env: limited.env ?? {}, cwd };
}

/** The project's private package folder, if anything was installed there. */
export function packagesOf(workspace: Workspace): string | undefined {
  const { root } = workspace.wallOf('packages');
  return existsSync(join(root, 'node_modules')) ? root : undefined;
}

export function outOfMemoryAdvice(evidence: string, memoryMegabytes: number): string | undefined {
  const signs = /out of memory|allocation failed|Failed to allocate memory|bad_alloc|Fatal process OOM/i;
  if (!signs.test(evidence)) return undefined;
  return `The script ran out of memory (${memoryMegabytes} MB). Work in smaller pieces, or raise scripts.memoryMegabytes in settings.json.`;
}

function outermost(paths: readonly string[]): string[] {
  return [...new Set(paths)].filter((path) => !paths.some((other) => path.startsWith(join(other, '/'))));
}
