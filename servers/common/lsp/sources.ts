import { fileURLToPath } from 'node:url';
import type { Position } from 'vscode-languageserver-protocol';
import { type Files, formatBytes, ToolError } from '../../../sdk/authoring.js';
import { decodeText } from '../text/charset.js';

const maxSourceBytes = 4 * 1024 ** 2;
const nameCharacter = String.raw`[\p{ID_Continue}$]`;

/** A file's text, with positions as LSP counts them: from 0, and in UTF-16 units. */
export class Source {
  private readonly lineStarts: number[];

  constructor(
    readonly path: string,
    readonly text: string,
  ) {
    this.lineStarts = [0, ...[...text.matchAll(/\r\n?|\n/g)].map((ending) => ending.index + ending[0].length)];
  }

  get lineCount(): number {
    return this.lineStarts.length - (this.lineStarts.at(-1) === this.text.length ? 1 : 0);
  }

  /** Without its ending. */
  line(index: number): string {
    const start = this.lineStarts[index] ?? this.text.length;
    return this.text.slice(start, this.lineStarts[index + 1]).replace(/[\r\n]+$/, '');
  }

  offsetOf({ line, character }: Position): number {
    const start = this.lineStarts[line];
    return start === undefined ? this.text.length : start + Math.min(character, this.line(line).length);
  }

  /** Where a name first stands as a whole word, in the lines from `first` to `last`. */
  find(name: string, first = 0, last = this.lineCount - 1): Position | undefined {
    const literal = name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
    const word = new RegExp(`(?<!${nameCharacter})${literal}(?!${nameCharacter})`, 'u');
    for (let line = first; line <= last; line++) {
      const character = this.line(line).search(word);
      if (character >= 0) return { line, character };
    }
    return undefined;
  }

  nameAt({ line, character }: Position): string | undefined {
    const names = [...this.line(line).matchAll(new RegExp(`${nameCharacter}+`, 'gu'))];
    return names.find(({ 0: name, index }) => index <= character && character <= index + name.length)?.[0];
  }
}

export async function readSource(fs: Files, path: string): Promise<Source> {
  const { realPath } = fs.locate(path);
  const { size = 0 } = (await fs.stat(realPath)) ?? {};
  if (size > maxSourceBytes) {
    throw new ToolError(
      `${path} is ${formatBytes(size)}, and a language server is given at most ${formatBytes(maxSourceBytes)}. grep_files searches it.`,
      'invalid',
    );
  }
  return new Source(realPath, (await decodeText(await fs.read(path), path)).text);
}

/** Nothing for a URI that names no file, such as one inside an archive. */
export function absolutePathOf(uri: string): string | undefined {
  try {
    // Servers write a drive letter in either case.
    return fileURLToPath(uri).replace(/^[a-z]:/, (drive) => drive.toUpperCase());
  } catch {
    return undefined;
  }
}
