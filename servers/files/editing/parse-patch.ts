import { shorten, ToolError } from '../../../sdk/authoring.js';
import { splitLines, toLineFeeds } from '../../common/text/text-document.js';

export interface HunkLine {
  readonly sign: ' ' | '-' | '+';
  readonly text: string;
}

export interface Hunk {
  /** What the header says, if it has numbers. They are a hint, and often wrong. */
  readonly header?: { readonly oldStart: number; readonly oldLines: number; readonly newLines: number };
  readonly lines: HunkLine[];
  /** Set by a "No newline at end of file" line. */
  endsInNewline?: boolean;
}

export interface FilePatch {
  /** Null for a file that is created or deleted; missing where the diff has no header. */
  from?: string | null;
  to?: string | null;
  mode?: number;
  isRename?: boolean;
  readonly hunks: Hunk[];
}

const hunkHeader = /^@@+ *-(\d+)(?:,(\d+))? +\+\d+(?:,(\d+))?/;
const harmlessHeader =
  /^(index |similarity index|dissimilarity index|Index: |={10,}|\*\*\* (Begin Patch|End Patch|End of File)|```)/;
const unsupportedHeader = /^(old mode|new mode|copy from|Binary files|GIT binary patch|new file mode 1[26]0)/;

/** Reads unified diffs as git, diff and models write them. A line that means nothing is an error, never skipped. */
export function parsePatch(diff: string): FilePatch[] {
  const reader = new PatchReader(splitLines(toLineFeeds(diff.replace(/^\ufeff/, ''))));
  const patches = reader.read();
  if (patches.length === 0)
    throw new ToolError(
      'The diff has no hunks. Start each with @@, and each of its lines with a space, - or +.',
      'invalid',
    );
  return patches;
}

export function oldLinesOf(lines: readonly HunkLine[]): string[] {
  return lines.filter(({ sign }) => sign !== '+').map(({ text }) => text);
}

export function newLinesOf(lines: readonly HunkLine[]): string[] {
  return lines.filter(({ sign }) => sign !== '-').map(({ text }) => text);
}

class PatchReader {
  private readonly patches: FilePatch[] = [];
  private hunk?: Hunk;
  /** Empty lines are context if more of the hunk follows, and padding otherwise. */
  private emptyLines = 0;
  /** After `diff --git`, the `---` and `+++` lines belong to the same file. */
  private expectsNames = false;

  constructor(private readonly lines: readonly string[]) {}

  read(): FilePatch[] {
    for (let index = 0; index < this.lines.length; index++) {
      const line = this.lines[index] ?? '';
      if (this.startsFileHeader(index)) {
        const patch = this.expectsNames ? this.currentFile() : this.startFile();
        [patch.from, patch.to] = withoutPrefixes(nameIn(line.slice(4)), nameIn(this.lines[++index]?.slice(4) ?? ''));
        this.expectsNames = false;
      } else if (!this.readHeader(line) && !this.readBody(line)) {
        // Prose may come before the first header, as in a commit message.
        if (this.patches.length === 0) continue;
        const problem = unsupportedHeader.test(line)
          ? 'modes, copies, links and binary files are not supported'
          : 'each line of a hunk starts with a space, - or +';
        throw new ToolError(
          `Line ${index + 1} of the diff, ${JSON.stringify(shorten(line, 80))}: ${problem}. Nothing was changed.`,
          'invalid',
        );
      }
    }
    return this.patches;
  }

  /** A removed line `-- x` before an added `++ y` looks the same, but no hunk header follows it unless the hunk ends there. */
  private startsFileHeader(index: number): boolean {
    if (!this.lines[index]?.startsWith('--- ') || !this.lines[index + 1]?.startsWith('+++ ')) return false;
    if (!this.hunk) return true;
    const { header, lines } = this.hunk;
    const completesHunk =
      header?.oldLines === oldLinesOf(lines).length + 1 && header.newLines === newLinesOf(lines).length + 1;
    const namesNothing = [index, index + 1].some((at) => this.lines[at]?.slice(4).startsWith('/dev/null'));
    return namesNothing || (!completesHunk && (this.lines[index + 2]?.startsWith('@@') ?? false));
  }

  private readHeader(line: string): boolean {
    const [, keyword, value = ''] =
      line.match(
        /^(diff --git|rename from|rename to|new file mode|deleted file mode|\*\*\* (?:Update File|Add File|Delete File|Move to):) (.+)/,
      ) ?? [];
    if (unsupportedHeader.test(line)) return false;
    if (keyword === 'diff --git') {
      const [, from = '', to = ''] = value.match(/^("?a\/.+) ("?b\/.+)$/) ?? value.match(/^(.+) (.+)$/) ?? [];
      const patch = this.startFile();
      [patch.from, patch.to] = withoutPrefixes(nameIn(from), nameIn(to));
      this.expectsNames = true;
    } else if (keyword === 'rename from') this.currentFile().from = nameIn(value);
    else if (keyword === 'rename to' || keyword === '*** Move to:')
      Object.assign(this.currentFile(), { to: nameIn(value), isRename: true });
    else if (keyword === 'new file mode')
      Object.assign(this.currentFile(), { from: null, mode: value.endsWith('755') ? 0o777 : undefined });
    else if (keyword === 'deleted file mode') this.currentFile().to = null;
    else if (keyword)
      Object.assign(this.startFile(), {
        from: keyword.includes('Add') ? null : value,
        to: keyword.includes('Delete') ? null : value,
      });
    else if (line.startsWith('@@')) this.startHunk(line);
    else if (line.startsWith('diff ')) this.hunk = undefined;
    else return harmlessHeader.test(line);
    return true;
  }

  private readBody(line: string): boolean {
    const sign = line[0];
    if (sign === undefined) {
      this.emptyLines++;
      return true;
    }
    if (sign === '\\' && this.hunk) {
      this.hunk.endsInNewline = this.hunk.lines.at(-1)?.sign === '-' && this.hunk.endsInNewline !== false;
      return true;
    }
    if (sign !== ' ' && sign !== '-' && sign !== '+') return false;
    // Before the first real header, such lines are a commit message or its summary of changes.
    if (this.patches.length === 0 && this.lines.some((other) => /^(@@|diff --git )/.test(other))) return true;

    const hunk = this.hunk ?? this.startHunk('');
    for (; this.emptyLines > 0; this.emptyLines--) hunk.lines.push({ sign: ' ', text: '' });
    hunk.lines.push({ sign, text: line.slice(1) });
    return true;
  }

  private startFile(): FilePatch {
    const patch: FilePatch = { hunks: [] };
    this.patches.push(patch);
    [this.hunk, this.expectsNames] = [undefined, false];
    return patch;
  }

  private currentFile(): FilePatch {
    return this.patches.at(-1) ?? this.startFile();
  }

  private startHunk(line: string): Hunk {
    const [, oldStart, oldLines = '1', newLines = '1'] = line.match(hunkHeader) ?? [];
    const header =
      oldStart === undefined
        ? undefined
        : { oldStart: Number(oldStart), oldLines: Number(oldLines), newLines: Number(newLines) };
    const hunk: Hunk = { header, lines: [] };
    this.currentFile().hunks.push(hunk);
    [this.hunk, this.emptyLines, this.expectsNames] = [hunk, 0, false];
    return hunk;
  }
}

/** Without a trailing timestamp, and with git's quoting of unusual names undone. */
function nameIn(field: string): string | null {
  const name = field.split('\t')[0]?.trim() ?? '';
  if (name === '/dev/null') return null;
  if (!/^".*"$/.test(name)) return name;
  const escapes: Readonly<Record<string, string>> = { t: '\t', n: '\n' };
  const bytes = Buffer.from(name.slice(1, -1))
    .toString('latin1')
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (escapes[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1').toString();
}

/** `a/` and `b/` are git's only where both sides have theirs. */
function withoutPrefixes(from: string | null, to: string | null): [string | null, string | null] {
  const arePrefixed = (from === null || from.startsWith('a/')) && (to === null || to.startsWith('b/'));
  return arePrefixed ? [from?.slice(2) ?? null, to?.slice(2) ?? null] : [from, to];
}
