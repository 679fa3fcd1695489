import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import which from 'which';

const systemFolder = /^\/(usr\/(local\/)?)?s?bin\/?$/;

/** What the user's shell said, once it has been asked. A process has one environment, so this is kept for all of it. */
let loginFolders: readonly string[] = [];
let loginAsked: Promise<void> | undefined;

/** The path of a program, as far as it can be found without starting anything. */
export function findProgram(name: string, folders: readonly string[] = knownFolders()): string | undefined {
  // Given a bare name, `which` would try the current folder first on Windows.
  const candidates = isAbsolute(name) ? [name] : folders.map((folder) => join(folder, name));
  for (const candidate of candidates) {
    const found = which.sync(candidate, { nothrow: true });
    if (found) return found;
  }
  return undefined;
}

/** Where the user's programs are. A desktop client starts us without the login PATH, so the user's shell is asked once. */
export async function searchPath(): Promise<string[]> {
  const startedFromTerminal = Boolean(process.env.TERM) && !hasOnlySystemFolders();
  if (!isPathExact() && !startedFromTerminal) {
    loginAsked ??= import('./exec/login-path.js').then(async ({ askLoginPath }) => {
      loginFolders = foldersIn(await askLoginPath());
    });
    await loginAsked;
  }
  return knownFolders();
}

/** A relative entry would find programs in whatever folder a command runs in. */
export function foldersIn(path = ''): string[] {
  return path
    .split(delimiter)
    .map((folder) => folder.replace(/^"(.*)"$/, '$1'))
    .filter((folder) => isAbsolute(folder));
}

function knownFolders(): string[] {
  const own = foldersIn(process.env.PATH);
  if (isPathExact()) return own;
  const ordered = hasOnlySystemFolders() ? [...loginFolders, ...own] : [...own, ...loginFolders];
  const usual = ['/opt/homebrew/bin', '/usr/local/bin', join(homedir(), '.local', 'bin'), dirname(process.execPath)];
  return [...new Set([...ordered, ...usual])];
}

/** Windows gives every program the user's PATH. */
function isPathExact(): boolean {
  return process.platform === 'win32' || Boolean(process.env.GEZEL_EXACT_PATH);
}

function hasOnlySystemFolders(): boolean {
  return foldersIn(process.env.PATH).every((folder) => systemFolder.test(folder));
}
