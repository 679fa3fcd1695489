import { lineStartAt, type Splice } from '../../common/text/text-document.js';
import { indentOf, reindent } from './indentation.js';

/** Any run of blanks, the no-break and zero-width ones included. */
const blanks = /(?:[^\S\n]|[\u200b\u2060])+/g;

export interface Range {
  readonly start: number;
  readonly end: number;
}

/** A line as it compares when whitespace is ignored. */
export function squash(line: string): string {
  return line.replace(blanks, ' ').trim();
}

/** Where `find` occurs if the blanks in and around its lines are ignored. */
export function looseMatches(text: string, find: string): Range[] {
  const needle = find.split('\n').map(squash).join('\n');
  if (needle.trim() === '') return [];
  const lines = text.split('\n');
  const squashed = lines.map(squash);
  const haystack = squashed.join('\n');

  const ranges: Range[] = [];
  const starts = new OffsetMap(lines, squashed);
  const ends = new OffsetMap(lines, squashed);
  for (let at = haystack.indexOf(needle); at !== -1; at = haystack.indexOf(needle, at + 1)) {
    const end = at + needle.length;
    // A blank at the edge of `find` still has to stand for a gap between words.
    if (/^[^\S\n]/.test(find) && /^\S\S$/.test((haystack[at - 1] ?? ' ') + needle[0])) continue;
    if (/[^\S\n]$/.test(find) && /^\S\S$/.test(needle.slice(-1) + (haystack[end] ?? ' '))) continue;
    ranges.push({ start: starts.toOriginal(at), end: ends.toOriginal(end) });
  }
  return ranges;
}

/** The replacement for a loose match, in the file's indentation. */
export function looseSplice(text: string, { start, end }: Range, find: string, replace: string): Splice {
  const startsLine = start === lineStartAt(text, start);
  const found = text.slice(start, end).split('\n');
  const pairs = find.split('\n').map((line, index) => ({ given: line, actual: found[index] ?? '' }));
  const [first = '', ...rest] = replace.split('\n');
  const lines = startsLine
    ? reindent([first, ...rest], pairs)
    : [withoutPrefix(first, indentOf(find)), ...reindent(rest, pairs.slice(1))];
  // The blanks at the end of `find` were not part of the match, so the file still has its own.
  const trailing = find.slice(find.replace(/[^\S\n]+$/, '').length);
  const joined = lines.join('\n');
  const endsBlank = trailing !== '' && replace.endsWith(trailing);
  return { start, end, text: endsBlank ? joined.replace(/[^\S\n]+$/, '') : joined };
}

function withoutPrefix(text: string, prefix: string): string {
  return text.startsWith(prefix) ? text.slice(prefix.length) : text;
}

/** From ascending offsets in the squashed text to offsets in the original. A line's start maps to before its indent. */
class OffsetMap {
  private line = 0;
  private squashedStart = 0;
  private originalStart = 0;
  private lineColumns?: number[];

  constructor(
    private readonly lines: readonly string[],
    private readonly squashed: readonly string[],
  ) {}

  toOriginal(offset: number): number {
    while (offset > this.squashedStart + (this.squashed[this.line]?.length ?? offset)) {
      this.squashedStart += (this.squashed[this.line]?.length ?? 0) + 1;
      this.originalStart += (this.lines[this.line]?.length ?? 0) + 1;
      this.line++;
      this.lineColumns = undefined;
    }
    this.lineColumns ??= columnsOf(this.lines[this.line] ?? '');
    return this.originalStart + (this.lineColumns[offset - this.squashedStart] ?? 0);
  }
}

/** For each gap between the characters of a squashed line, its column in the original. */
function columnsOf(line: string): number[] {
  const columns = [0];
  for (const word of line.matchAll(/[^\s\u200b\u2060]+/g)) {
    if (columns.length > 1) columns.push(word.index);
    for (let length = 1; length <= word[0].length; length++) columns.push(word.index + length);
  }
  return columns;
}
