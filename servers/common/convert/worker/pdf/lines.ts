import { withAccentsOnLetters } from './glyphs.js';

/** Text at a place on the page. `y` is the baseline and grows downwards; gaps are judged in font sizes. */
export interface Run {
  readonly text: string;
  readonly left: number;
  readonly right: number;
  readonly y: number;
  readonly size: number;
  readonly font: string;
  /** Its place in the file, which often is the reading order. */
  readonly order: number;
}

/** Text as the file draws it. */
export interface Piece extends Run {
  /** The direction that it runs in, in degrees. */
  readonly angle: number;
  /** Its id among the tags of the page. */
  readonly mark?: string;
}

/** The runs on one baseline from left to right, with a wide gap between any two. */
export type Line = readonly Run[];

const wordGap = 0.12;
/** Wider than a space in justified text, and narrower than the gap between columns. */
const columnGap = 0.9;
/** Columns of figures stand closer. */
const figuresGap = 0.58;
/** For text that the file does not draw in one go. */
const strangerGap = 0.45;

export const bullet = /^[•◦▪▫■□●○‣⁃∙·➢➤►▶✓✔❖◆◇*–—\-\ue000-\uf8ff]$/u;
export const itemNumber = /^(\(?(\d{1,3}|[a-z]|[ivx]{1,5})[.)]|\d{1,2}(\.\d{1,2})+\.?|\[\d{1,3}\])$/i;

const rightToLeft = /[\p{Script=Hebrew}\p{Script=Arabic}]/gu;

export function isRightToLeft(text: string): boolean {
  const found = text.match(rightToLeft)?.length ?? 0;
  return found > 0 && found * 2 > (text.match(/\p{L}/gu)?.length ?? 0);
}

/** Joins the pieces that a file draws one after another into runs. */
export function runsOf(pieces: readonly Run[]): Run[] {
  const groups: { pieces: Run[]; left: number; right: number; main: Run }[] = [];
  for (const piece of pieces) {
    const last = groups.at(-1);
    const gap = last ? Math.max(piece.left - last.right, last.left - piece.right) : 0;
    const amidFigures = /[\d%]$/.test(last?.pieces.at(-1)?.text ?? '') && /^[-−(<$€£]?\d/.test(piece.text);
    const widestGap = (amidFigures ? figuresGap : columnGap) * Math.max(last?.main.size ?? 0, piece.size);
    if (last && sharesBaseline(last.main, piece) && gap < widestGap) {
      last.pieces.push(piece);
      last.left = Math.min(last.left, piece.left);
      last.right = Math.max(last.right, piece.right);
      if (piece.size > last.main.size) last.main = piece;
    } else groups.push({ pieces: [piece], left: piece.left, right: piece.right, main: piece });
  }
  return groups.map((group) => joinRuns(group.pieces));
}

/** From the top of the page down. */
export function linesOf(runs: readonly Run[]): Line[] {
  const rows: { main: Run; runs: Run[] }[] = [];
  for (const run of runs.toSorted((one, other) => one.y - other.y)) {
    const row = rows.at(-1);
    if (!row || !sharesBaseline(row.main, run)) rows.push({ main: run, runs: [run] });
    else {
      row.runs.push(run);
      if (run.text.length > row.main.text.length) row.main = run;
    }
  }
  return rows.map((row) => {
    const groups: Run[][] = [];
    let reached = Number.NEGATIVE_INFINITY;
    for (const run of row.runs.sort((one, other) => one.left - other.left)) {
      if (run.left - reached < strangerGap * run.size) groups.at(-1)?.push(run);
      else groups.push([run]);
      reached = Math.max(reached, run.right);
    }
    return groups.map(joinRuns);
  });
}

/** The result has the font, size and baseline of the longest piece. */
export function joinRuns(runs: readonly Run[]): Run {
  const main = runs.reduce((longest, run) => (run.text.length > longest.text.length ? run : longest));
  if (runs.length === 1) return main;
  const direction = isRightToLeft(runs.map(({ text }) => text).join('')) ? -1 : 1;
  const sorted = runs.toSorted((one, other) => direction * (one.left - other.left));
  let text = '';
  let previous: Run | undefined;
  for (const run of sorted) {
    // Drawing text twice is an old way to make it bold.
    if (previous?.text === run.text && Math.abs(previous.left - run.left) < 0.1 * run.size) continue;
    const gap = previous ? Math.max(run.left - previous.right, previous.left - run.right) : 0;
    const isRaisedNumber =
      run.size < 0.85 * main.size && main.y - run.y > 0.2 * main.size && /^[\d,–-]+$/.test(run.text);
    text += `${gap > wordGap * main.size ? ' ' : ''}${isRaisedNumber ? '^' : ''}${run.text}`;
    previous = run;
  }
  const left = runs.reduce((least, run) => Math.min(least, run.left), main.left);
  const right = runs.reduce((most, run) => Math.max(most, run.right), main.right);
  return { ...main, text: withAccentsOnLetters(text), left, right };
}

function sharesBaseline(one: Run, other: Run): boolean {
  const [smaller, larger] = one.size < other.size ? [one.size, other.size] : [other.size, one.size];
  return Math.abs(one.y - other.y) < Math.min(0.5 * larger, 0.8 * smaller);
}

export function median(values: readonly number[]): number {
  return values.toSorted((one, other) => one - other)[(values.length - 1) >> 1] ?? 0;
}
