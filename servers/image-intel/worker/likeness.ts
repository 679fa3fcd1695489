import { type Frame, Picture, wholeFrame } from './picture.js';
import { agreement, dot, paletteOverlap, patternOf } from './pixel-measures.js';

/** How much of each side a copy may have lost. Every such copy still holds the centre of its original. */
const margin = 0.2;
const centre: Frame = [margin, 1 - margin, margin, 1 - margin];
/** Where an edge of another image's centre is looked for. */
const insets = [0.04, 0.12, 0.2, 0.27, 0.34];
const sketchSide = 8;
const fineSide = 24;
const alignmentSteps = [0.04, 0.02, 0.01, 0.005];
const minShortlist = 40;
/** Of two copies that agree equally, the one that lost less comes first. */
const cropPenalty = 0.03;
const paletteShare = 0.15;

export interface Likeness {
  readonly file: number;
  /** From 0 to 1. */
  readonly score: number;
}

/** What the first pass knows of an image: coarse colours of its centre, then of all of it. */
export function sketchOf(thumbnail: Uint8Array): Uint8Array {
  const picture = new Picture(thumbnail);
  return Uint8Array.from([...picture.cells(centre, sketchSide), ...picture.cells(wholeFrame, sketchSide)], Math.round);
}

/**
 * A first pass looks for each image's centre at 625 places and sizes in the query. The best are then aligned with
 * the query and compared where the two overlap, so it does not matter which of them is the cropped one.
 */
export function rankByLikeness(
  thumbnail: Uint8Array,
  sketches: readonly { file: number; sketch: Uint8Array }[],
  thumbnailOf: (file: number) => Uint8Array | undefined,
  limit: number,
): Likeness[] {
  const query = new Picture(thumbnail);
  const overview = query.cells(wholeFrame, sketchSide);
  const spans = insets.flatMap((start) => insets.map((end) => [start, 1 - end] as const));
  const frames = spans.flatMap((across) => spans.map((down): Frame => [...across, ...down]));
  const places = frames.map((frame) => ({ frame, pattern: patternOf(query.cells(frame, sketchSide)) }));

  const rough = sketches.map(({ file, sketch }) => {
    const pattern = patternOf(sketch.subarray(0, overview.length));
    let best = { frame: centre, score: 0 };
    for (const place of places) {
      const score = dot(pattern, place.pattern);
      if (score > best.score) best = { frame: place.frame, score };
    }
    return { file, frame: best.frame, score: best.score + agreement(overview, sketch.subarray(overview.length)) / 2 };
  });
  const shortlist = bestOf(rough, Math.max(minShortlist, limit * 2));
  const fine = shortlist.flatMap(({ file, frame }) => {
    const other = thumbnailOf(file);
    if (!other) return [];
    const layout = Math.max(0, align(query, new Picture(other), [wholeFrame, frameAround(frame)]));
    return [{ file, score: (1 - paletteShare) * layout + paletteShare * paletteOverlap(thumbnail, other) }];
  });
  return bestOf(fine, limit);
}

function bestOf<Item extends Likeness>(items: Item[], limit: number): Item[] {
  return items.sort((left, right) => right.score - left.score).slice(0, limit);
}

/** Where a whole image lies, given where its centre does. */
function frameAround([left, right, top, bottom]: Frame): Frame {
  const [across, down] = [right - left, bottom - top];
  const reach = margin / (1 - 2 * margin);
  return [left - across * reach, right + across * reach, top - down * reach, bottom + down * reach];
}

/** Moves the edges of `other` over the query, from the better start, while that makes the two agree more. */
function align(query: Picture, other: Picture, starts: readonly Frame[]): number {
  let best = { frame: wholeFrame, score: Number.NEGATIVE_INFINITY };
  const improves = (frame: Frame): boolean => {
    const score = fit(query, other, frame);
    if (score <= best.score + 1e-4) return false;
    best = { frame, score };
    return true;
  };
  for (const frame of starts) improves(frame);
  for (const step of alignmentSteps) {
    while (neighboursOf(best.frame, step).some(improves));
  }
  return best.score;
}

function neighboursOf([left, right, top, bottom]: Frame, step: number): Frame[] {
  return [step, -step].flatMap((move): Frame[] => [
    [left + move, right, top, bottom],
    [left, right + move, top, bottom],
    [left, right, top + move, bottom],
    [left, right, top, bottom + move],
  ]);
}

/** How well the two agree where they overlap, if `other` lies at `frame` of the query. */
function fit(query: Picture, other: Picture, frame: Frame): number {
  const shifts = frame.map((edge, index) => Math.abs(edge - (index % 2)));
  if (shifts.some((shift) => shift > 1.75 * margin)) return Number.NEGATIVE_INFINITY;
  const [left, right, top, bottom] = frame;
  const shared: Frame = [Math.max(left, 0), Math.min(right, 1), Math.max(top, 0), Math.min(bottom, 1)];
  const across = (edge: number): number => (edge - left) / (right - left);
  const down = (edge: number): number => (edge - top) / (bottom - top);
  const sharedInOther: Frame = [across(shared[0]), across(shared[1]), down(shared[2]), down(shared[3])];
  const lost = shifts.reduce((sum, shift) => sum + shift, 0);
  return agreement(query.cells(shared, fineSide), other.cells(sharedInOther, fineSide)) - cropPenalty * lost;
}
