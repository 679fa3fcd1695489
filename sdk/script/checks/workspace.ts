import type { GezelSDK } from '../api.js';

/** What the checks need of a folder. */
export interface WorkspaceLike {
  /** Null for a missing file. */
  read(file: string): Promise<string | null>;
  /** Every file, from the root. */
  list(): Promise<string[]>;
  readBytes?(file: string): Promise<Uint8Array | null>;
  /** In bytes. It spares reading a file to measure it, and works for binary ones. */
  size?(file: string): Promise<number | null>;
}

export function workspaceFromGezel({ fs }: Pick<GezelSDK, 'fs'>): WorkspaceLike {
  return {
    read: (file) => fs.read(file).catch(nullIfMissing),
    readBytes: (file) => fs.readBytes(file).catch(nullIfMissing),
    list: () => fs.listAll(),
    async size(file) {
      const { isFile, size } = await fs.stat(file);
      return isFile ? size : null;
    },
  };
}

/** Every other failure has a code, and must not pass for a missing file. */
export function nullIfMissing(error: unknown): null {
  if (Object(error).code !== undefined) throw error;
  return null;
}

/** For a search through many files, where a binary one or a key file is left out. */
export function readIfText(workspace: WorkspaceLike, file: string): Promise<string | null> {
  return workspace.read(file).catch((error: unknown) => {
    if (Object(error).code === 'UNREADABLE') return null;
    throw error;
  });
}

export async function filesIn(
  workspace: WorkspaceLike,
  dir = '',
  extensions: readonly string[] = [],
): Promise<string[]> {
  const folder = resolveRelative('', dir);
  const endings = extensions.map(
    (extension) =>
      `.${extension
        .trim()
        .replace(/^\*?\./, '')
        .toLowerCase()}`,
  );
  return (await workspace.list()).filter(
    (path) =>
      (!folder || path.startsWith(`${folder}/`)) &&
      (endings.length === 0 || endings.some((ending) => path.toLowerCase().endsWith(ending))),
  );
}

/** The workspace path that `src` means in the file at `basePath`. Null for a URL, or a place above the root. */
export function resolveRelative(basePath: string, src: string): string | null {
  const target = src.trim().replace(/[?#].*/s, '');
  if (target === '' || isExternal(target)) return null;
  const names = target.startsWith('/') ? [] : basePath.split('/').slice(0, -1);
  const resolved = names.filter((name) => name !== '' && name !== '.');
  for (const name of withoutEscapes(target).split('/')) {
    if (name === '..' && resolved.pop() === undefined) return null;
    if (name !== '' && name !== '.' && name !== '..') resolved.push(name);
  }
  return resolved.join('/');
}

export function isExternal(reference: string): boolean {
  return /^([a-z][a-z0-9+.-]*:|\/\/)/i.test(reference);
}

export function byteLength(text: string): number {
  let bytes = text.length;
  for (const [character] of text.matchAll(/[^\0-\x7f]/gu)) bytes += character < '\u0800' ? 1 : 2;
  return bytes;
}

function withoutEscapes(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
