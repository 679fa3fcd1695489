import { termsOf } from '../search/words.js';
import type { Sighting } from './issue.js';

/** The share of their words that two wordings of one complaint have in common, at the least. */
const sameComplaint = 0.5;

/**
 * Decides which known issue each sighting is, the surest pairs first. A line can move or be edited, and a model never
 * words a thing the same way twice, so no one field can serve as the key.
 */
export function pairUp<Known extends Sighting>(
  sightings: readonly Sighting[],
  known: readonly Known[],
): Map<Sighting, Known> {
  const terms = new Map([...sightings, ...known].map((each) => [each, new Set(termsOf(each.message))]));
  const candidates = sightings
    .flatMap((sighting) =>
      known.map((issue) => ({
        sighting,
        issue,
        likeness: likenessOf(sighting, issue, overlapOf(terms.get(sighting), terms.get(issue))),
      })),
    )
    .filter(({ likeness }) => likeness > 0)
    // Lines that are alike in every way keep their order, however far they have moved.
    .sort(
      (left, right) =>
        right.likeness - left.likeness ||
        (left.sighting.line ?? 0) - (right.sighting.line ?? 0) ||
        (left.issue.line ?? 0) - (right.issue.line ?? 0),
    );
  const pairs = new Map<Sighting, Known>();
  const taken = new Set<Known>();
  for (const { sighting, issue } of candidates) {
    if (pairs.has(sighting) || taken.has(issue)) continue;
    pairs.set(sighting, issue);
    taken.add(issue);
  }
  return pairs;
}

/** Two of line, category and wording have to agree, and where the line does not, the definition around it has to. */
function likenessOf(left: Sighting, right: Sighting, overlap: number): number {
  const sameLine = left.anchor !== '' && left.anchor === right.anchor;
  const sameSymbol = left.symbol === right.symbol;
  const sameCategory = left.category === right.category;
  const sameWording = overlap >= sameComplaint;
  const isSame = sameLine ? sameCategory || sameWording : sameSymbol && sameCategory && sameWording;
  if (!isSame || left.source !== right.source) return 0;
  return Number(sameSymbol) * 4 + Number(sameLine) * 3 + Number(sameCategory) + overlap;
}

function overlapOf(left: ReadonlySet<string> = new Set(), right: ReadonlySet<string> = new Set()): number {
  const shared = [...left].filter((term) => right.has(term)).length;
  return (2 * shared) / Math.max(1, left.size + right.size);
}
