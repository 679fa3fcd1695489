import { isRightToLeft, type Line, linesOf, median, type Run } from './lines.js';

const maxCuts = 12;
const maxCandidates = 12;
/** In lines. Text side by side that is taller is no row of a table. */
const tallestRow = 9;

interface Gutter {
  readonly x: number;
  /** The lines that it runs through. */
  readonly from: number;
  readonly to: number;
}

/** Splits a page into stretches that are each read from top to bottom, in reading order. */
export function flowsOf(runs: readonly Run[], cutsLeft = maxCuts): Line[][] {
  const lines = linesOf(runs);
  const gutter = cutsLeft > 0 ? longestGutter(lines) : undefined;
  if (!gutter) return lines.length > 0 ? [lines] : [];
  const { x, from, to } = gutter;
  const beside = lines.slice(from, to).flat();
  const sides = [beside.filter(({ left }) => left < x), beside.filter(({ left }) => left >= x)];
  if (isRightToLeft(beside.map(({ text }) => text).join(''))) sides.reverse();
  return [lines.slice(0, from).flat(), ...sides, lines.slice(to).flat()].flatMap((part) => flowsOf(part, cutsLeft - 1));
}

function longestGutter(lines: readonly Line[]): Gutter | undefined {
  const gutters = candidatesIn(lines).flatMap((x) => stretchesClearOf(lines, x));
  gutters.sort((one, other) => other.to - other.from - (one.to - one.from));
  return gutters.find(({ x, from, to }) => separatesColumns(lines.slice(from, to), x));
}

/** Just left of where several runs start. */
function candidatesIn(lines: readonly Line[]): number[] {
  const runs = lines.flat();
  const margin = runs.reduce((least, { left }) => Math.min(least, left), Number.POSITIVE_INFINITY);
  const starts = new Map<number, number>();
  for (const { left, size } of runs) {
    const x = Math.floor((left - 1) / 2) * 2;
    if (left > margin + 4 * size) starts.set(x, (starts.get(x) ?? 0) + 1);
  }
  const common = [...starts].filter(([, times]) => times >= 2).sort((one, other) => other[1] - one[1]);
  return common.slice(0, maxCandidates).map(([x]) => x);
}

function stretchesClearOf(lines: readonly Line[], x: number): Gutter[] {
  const stretches: Gutter[] = [];
  let from = 0;
  for (let to = 0; to <= lines.length; to++) {
    if (lines[to]?.every(({ left, right }) => left >= x || right <= x)) continue;
    if (to - from >= 3) stretches.push(...drawnTogether(lines, withoutStrays(lines, { x, from, to })));
    from = to + 1;
  }
  return stretches;
}

/** A running head or a page number can leave the gutter free, but stands well apart from the columns. */
function withoutStrays(lines: readonly Line[], { x, from, to }: Gutter): Gutter {
  const isApart = (upper: number): boolean => {
    const [above, below] = [lines[upper]?.[0], lines[upper + 1]?.[0]];
    return above !== undefined && below !== undefined && below.y - above.y > 2.2 * Math.max(above.size, below.size);
  };
  return { x, from: from === 0 && isApart(0) ? 1 : from, to: to === lines.length && isApart(to - 2) ? to - 1 : to };
}

/**
 * What follows the columns may leave the gutter free as well, but is drawn after both. So a stretch is cut wherever all
 * that is above is drawn before all that is below. If that cuts it into rows, it is left whole.
 */
function drawnTogether(lines: readonly Line[], gutter: Gutter): Gutter[] {
  const { x, from, to } = gutter;
  const orders = lines.slice(from, to).map((line) => line.map(({ order }) => order));
  const firstBelow: number[] = [];
  for (let index = orders.length - 1; index >= 0; index--)
    firstBelow[index] = Math.min(firstBelow[index + 1] ?? Number.POSITIVE_INFINITY, ...(orders[index] ?? []));
  const parts: Gutter[] = [];
  let lastAbove = -1;
  orders.forEach((line, index) => {
    lastAbove = Math.max(lastAbove, ...line);
    if (lastAbove < (firstBelow[index + 1] ?? Number.POSITIVE_INFINITY))
      parts.push({ x, from: parts.at(-1)?.to ?? from, to: from + index + 1 });
  });
  const hasBothSides = (part: Gutter): boolean =>
    new Set(lines.slice(part.from, part.to).flatMap((line) => line.map(({ left }) => left < x))).size === 2;
  const twoSided = parts.filter(hasBothSides);
  const tall = twoSided.filter((part) => part.to - part.from >= (twoSided.length > 2 ? tallestRow : 3));
  return tall.length > 0 ? tall : [gutter];
}

/**
 * The gap between two columns of a table looks the same. But a file draws a table row by row, and a page column by
 * column; and columns are filled with running text.
 */
function separatesColumns(lines: readonly Line[], x: number): boolean {
  const lefts = lines.flatMap((line) => line.findLast(({ left }) => left < x) ?? []);
  const rights = lines.flatMap((line) => line.find(({ left }) => left >= x) ?? []);
  const fewest = Math.min(lefts.length, rights.length);
  if (fewest < 2) return false;
  const drawn = [...lefts, ...rights].sort((one, other) => one.order - other.order).map(({ left }) => left < x);
  const crossings = drawn.filter((side, index) => index > 0 && side !== drawn[index - 1]).length;
  const shares = [proseShare(lefts), proseShare(rights)];
  if (crossings > Math.max(1, fewest / 8))
    return fewest >= 8 && Math.min(...shares) >= 0.75 && fillsWidth(lefts) && fillsWidth(rights);
  const pairs = lefts.length + rights.length - lines.length;
  const formsRows =
    pairs >= 0.9 * lines.length && rights.filter(({ text }) => !/\p{L}{4}/u.test(text)).length * 2 > rights.length;
  const hasFurtherColumns = lines.filter((line) => line.length > 2).length * 2 > lines.length;
  return Math.min(...shares) >= 0.4 || !(formsRows || (hasFurtherColumns && Math.max(...shares) < 0.4));
}

function proseShare(runs: readonly Run[]): number {
  return runs.filter(({ left, right, size }) => right - left > 10 * size).length / runs.length;
}

/** In running text most lines are about as long as the longest, and few start a sentence. */
function fillsWidth(runs: readonly Run[]): boolean {
  const widths = runs.map(({ left, right }) => right - left);
  const capitals = runs.filter(({ text }) => /^[\p{Lu}\d]/u.test(text)).length;
  return median(widths) > 0.8 * Math.max(...widths) && capitals * 2 < runs.length;
}
