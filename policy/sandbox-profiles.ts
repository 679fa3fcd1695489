import { posix } from 'node:path';

export interface HiddenPath {
  readonly path: string;
  readonly isFolder: boolean;
}

/** Writes to `folder` land in `upper`, and the folder itself stays as it is. */
export interface Overlay {
  readonly folder: string;
  readonly upper: string;
  /** An empty folder beside `upper`, which the kernel needs. */
  readonly work: string;
}

/**
 * All that a walled program gets, besides the system's programs and libraries. It has no network. Paths are absolute,
 * with links resolved, and must exist. Where one lies inside another, the deeper one decides.
 */
export interface Confinement {
  readonly cwd: string;
  /** The whole environment. */
  readonly env?: Readonly<Record<string, string>>;
  readonly readable: readonly string[];
  readonly writable: readonly string[];
  readonly hidden?: readonly HiddenPath[];
  /** Only under bubblewrap. */
  readonly overlay?: Overlay;
}

const linuxSystem = [
  ...['/usr', '/bin', '/lib', '/lib64', '/etc/ld.so.cache', '/etc/alternatives', '/etc/localtime'],
  ...['/nix/store', '/snap', '/home/linuxbrew/.linuxbrew'],
];

const macSystem = [
  ...['/usr', '/bin', '/System/Library', '/System/Cryptexes', '/System/Volumes/Preboot/Cryptexes'],
  ...['/Library/Apple', '/Library/Frameworks', '/Library/Developer', '/Applications/Xcode.app'],
  ...['/opt/homebrew', '/opt/local', '/nix/store'],
  ...['/private/var/db/dyld', '/private/var/db/timezone', '/private/var/select', '/private/etc/ssl'],
];

/** Everything up to the program's name. */
export function bubblewrapArguments(confinement: Confinement): string[] {
  const { cwd, env = {}, readable, writable, hidden = [], overlay } = confinement;
  const mounts: (readonly string[])[] = [
    ...linuxSystem.map((path) => ['--ro-bind-try', path, path]),
    ...readable.map((path) => ['--ro-bind', path, path]),
    // A folder that is a mount point cannot be renamed, which would carry a file out from under its rule.
    ...[...writable, ...foldersAboveGuarded(confinement)].map((path) => ['--bind', path, path]),
    ...(overlay ? [['--overlay-src', overlay.folder, '--overlay', overlay.upper, overlay.work, overlay.folder]] : []),
    // A device on a plain bind mount cannot be opened, so the file fails to read instead of seeming empty.
    ...hidden.map(({ path, isFolder }) => (isFolder ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path])),
  ];
  const outermostFirst = mounts.toSorted((left, right) => (left.at(-1)?.length ?? 0) - (right.at(-1)?.length ?? 0));
  return [
    ...['--unshare-all', '--cap-drop', 'ALL', '--die-with-parent', '--new-session', '--proc', '/proc'],
    ...['/dev/null', '/dev/urandom'].flatMap((device) => ['--dev-bind', device, device]),
    ...outermostFirst.flat(),
    ...hidden.flatMap(({ path, isFolder }) => (isFolder ? ['--remount-ro', path] : [])),
    ...['--remount-ro', '/', '--chdir', cwd, '--clearenv'],
    ...Object.entries(env).flatMap(([name, value]) => ['--setenv', name, value]),
    '--',
  ];
}

/** For `sandbox-exec -p`. The last rule that matches wins, so the paths go outermost first. */
export function seatbeltProfile(confinement: Confinement): string {
  const { readable, writable, hidden = [] } = confinement;
  const under = (path: string): string => `(subpath ${quote(path)})`;
  const rules = [
    ...[...macSystem, ...readable].map((path) => ({
      path,
      text: `(allow file-read* file-map-executable process-exec ${under(path)}) (deny file-write* ${under(path)})`,
    })),
    ...writable.map((path) => ({ path, text: `(allow file-read* file-write* ${under(path)})` })),
    ...hidden.map(({ path }) => ({ path, text: `(deny file-read* file-write* ${under(path)})` })),
  ];
  return [
    '(version 1)',
    '(deny default)',
    '(allow process-fork sysctl-read)',
    '(allow signal process-info* (target same-sandbox))',
    '(allow file-read-metadata)',
    '(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom"))',
    '(allow file-read* file-write-data (literal "/dev/null"))',
    ...rules.toSorted((left, right) => left.path.length - right.path.length).map(({ text }) => text),
    ...foldersAboveGuarded(confinement).map((path) => `(deny file-write-unlink (literal ${quote(path)}))`),
  ].join('\n');
}

/** The folders between a writable one and what is hidden or read-only inside it. */
function foldersAboveGuarded({ readable, writable, hidden = [] }: Confinement): string[] {
  const folders = new Set<string>();
  const isWritable = (path: string): boolean => writable.some((root) => path.startsWith(`${root}/`));
  const guarded = [...readable, ...hidden.map(({ path }) => path)];
  const isGuarded = (folder: string): boolean => guarded.some((path) => `${folder}/`.startsWith(`${path}/`));
  for (const path of guarded) {
    for (let folder = posix.dirname(path); isWritable(folder); folder = posix.dirname(folder)) folders.add(folder);
  }
  return [...folders].filter((folder) => !isGuarded(folder));
}

function quote(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&')}"`;
}
