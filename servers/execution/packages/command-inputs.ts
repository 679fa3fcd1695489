import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { type Command, commandLine, count, exec, type Files, type Plan } from '../../../sdk/authoring.js';
import { foldersUpFrom } from './package-json.js';

const maxFiles = 2000;
const maxListedFiles = 12;
/** Imports are looked for in this much of a file. */
const maxScannedBytes = 2 * 1024 ** 2;

const extensions = ['.js', '.ts', '.mjs', '.cjs', '.mts', '.cts', '.jsx', '.tsx', '.json'];
const relativeImport = /\b(?:from|import|require)\s*\(?\s*["'`](\.\.?(?:\/[^"'`\n]*)?)["'`]/g;
const pythonImport = /^[ \t]*(?:from|import)[ \t]+\.?([\w.]+)/gm;
/** How npm on Windows, and pnpm everywhere, name the real file in a wrapper script. */
const shimTarget = /(?:\$basedir|%~?dp0%?)[\\/]+(\.\.[^"\r\n]+)"/g;

/** The workspace files that a command can be seen to use, with their hashes. An approval is bound to them. */
export class CommandInputs {
  private readonly hashes = new Map<string, string>();

  /** `folder` is where the command runs. */
  constructor(
    private readonly files: Files,
    private readonly folder: string,
    private readonly ofOtherFolders: Readonly<Record<string, string>> = {},
  ) {}

  get found(): Record<string, string> {
    return { ...this.ofOtherFolders, ...Object.fromEntries(this.hashes) };
  }

  /** Each word that names a file or an installed binary. */
  async addWords(words: readonly string[]): Promise<void> {
    for (const word of new Set(words.flatMap((word) => [word, word.slice(word.indexOf('=') + 1)]))) {
      await this.addModule(posix.isAbsolute(word) ? word : posix.join(this.folder, word));
      if (!/^[\w.-]+$/.test(word)) continue;
      for (const folder of foldersUpFrom(this.folder))
        await this.addBinary(posix.join(folder, 'node_modules/.bin', word));
    }
  }

  async addBinary(path: string): Promise<void> {
    for (const form of [path, `${path}.cmd`]) await this.addFile(form);
  }

  /** The file, and what it imports. False if there is no such file that the call may read. */
  async addFile(path: string): Promise<boolean> {
    if (!(await this.isReadable(path))) return false;
    const { realPath } = this.files.locate(path);
    if (this.hashes.has(realPath) || this.hashes.size >= maxFiles) return true;
    const hash = createHash('sha256');
    let text = '';
    for await (const chunk of this.files.chunks(realPath)) {
      hash.update(chunk);
      if (text.length < maxScannedBytes) text += chunk.toString('latin1');
    }
    this.hashes.set(realPath, hash.digest('hex'));
    await this.addReferences(realPath, Buffer.from(text, 'latin1').toString());
    return true;
  }

  /** What the user reads and approves. `details` go between the command and the files. */
  plan(command: Command, details: readonly string[] = []): Plan {
    const inputs = this.found;
    const paths = Object.keys(inputs);
    const rest = paths.length > maxListedFiles ? ` and ${count(paths.length - maxListedFiles, 'other file')}` : '';
    const fingerprint = createHash('sha256').update(JSON.stringify(inputs)).digest('hex').slice(0, 32);
    const preview = [
      `$ ${commandLine(command)}`,
      ...details,
      '',
      `It runs in ${this.files.locate(this.folder).absolute}, with your account's full authority, and cannot be undone.`,
      `The approval holds while these stay unchanged: ${paths.slice(0, maxListedFiles).join(', ')}${rest}.`,
    ];
    return { preview: preview.join('\n'), effects: [exec(command, fingerprint)], inputs };
  }

  private async addReferences(path: string, text: string): Promise<void> {
    const beside = (name = ''): string => posix.join(posix.dirname(path), name.replaceAll('\\', '/'));
    const installedIn = path.match(/^(.*\/)?node_modules\/(@[^/]+\/)?[^/]+/)?.[0];
    if (installedIn) {
      // An installed package is known by its entry and its version, since it can hold thousands of files.
      for (const [, target] of installedIn.endsWith('/.bin') ? text.matchAll(shimTarget) : [])
        await this.addFile(beside(target));
      await this.addFile(`${installedIn}/package.json`);
    } else if (/\.(ba|z)?sh$/.test(path) || /^#!.*sh\b/.test(text)) {
      const words = wordsOf(text).filter((word) => /[./]/.test(word));
      await this.addWords(words);
      for (const word of words) await this.addFile(beside(word));
    } else if (path.endsWith('.py')) {
      for (const [, name = ''] of text.matchAll(pythonImport))
        await this.addFile(beside(`${name.replaceAll('.', '/')}.py`));
    } else {
      for (const [, name] of text.matchAll(relativeImport)) await this.addModule(beside(name));
    }
  }

  /** Every file that Node or a TypeScript runner could take the path for, so that a new one cannot step in front. */
  private async addModule(path: string): Promise<void> {
    const typed = /\.[cm]?js$/.test(path) ? [path.replace(/js$/, 'ts'), path.replace(/js$/, 'tsx')] : [];
    const completed = extensions.flatMap((extension) => [`${path}${extension}`, `${path}/index${extension}`]);
    for (const candidate of [path, ...typed, ...(typed.length > 0 ? [] : completed)]) await this.addFile(candidate);
  }

  private async isReadable(path: string): Promise<boolean> {
    if (path.length > 1000 || !this.files.shows(path, 'look')) return false;
    return (await this.files.stat(path).catch(() => undefined))?.kind === 'file' && this.files.shows(path);
  }
}

/** Every reading of a shell line's words that could name a file: quoted stretches whole, and taken apart. */
export function wordsOf(line: string): string[] {
  const quoted = [...line.matchAll(/"([^"\n]+)"|'([^'\n]+)'/g)].map((match) => match[1] ?? match[2] ?? '');
  return [...line.split(/[\s;&|()<>"'`]+/).filter(Boolean), ...quoted];
}
