import nativePath, { type PlatformPath } from 'node:path';

/**
 * Where an absolute path lies inside `root`, with forward slashes (`.` for the root itself), or undefined if it
 * lies outside. Only the spelling is compared; the caller resolves links.
 */
export function relativeInside(root: string, target: string, paths: PlatformPath = nativePath): string | undefined {
  const relative = paths.relative(root, target);
  if (relative === '..' || relative.startsWith(`..${paths.sep}`) || paths.isAbsolute(relative)) return undefined;
  return paths.sep === '/' ? relative || '.' : relative.replaceAll('\\', '/') || '.';
}

/** Whether one workspace-relative path is the other, or a folder above it. */
export function covers(folder: string, path: string): boolean {
  return folder === '.' || folder === path || path.startsWith(`${folder}/`);
}

/** Why a relative path cannot name an ordinary file, if it cannot. */
export function unusableName(relative: string, platform: NodeJS.Platform): string | undefined {
  if (relative.includes('\0')) return 'it contains a NUL character';
  if (platform !== 'win32') return undefined;
  if (relative.includes(':')) return 'a colon names an alternate data stream on Windows';
  if (/(^|\/)(con|prn|aux|nul|com\d|lpt\d)(\.[^/]*)?(\/|$)/i.test(relative)) return 'it names a device on Windows';
  return undefined;
}
