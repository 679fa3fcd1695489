const longestName = 200;

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

export function formatBytes(bytes: number): string {
  const units = ['B', 'KiB', 'MiB', 'GiB'];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power]}`;
}

/** At most `length` characters, without splitting a surrogate pair. */
export function cut(text: string, length: number): string {
  const splitsPair = (text.codePointAt(length - 1) ?? 0) > 0xffff;
  return text.slice(0, splitsPair ? length - 1 : length);
}

export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${cut(text, length - 1)}…`;
}

/** The candidates that `name` is probably a slip for, best first. */
export function nearestNames(name: string, candidates: Iterable<string>, limit = 3): string[] {
  if (name.length > longestName) return [];
  const wanted = simplify(name);
  const tolerance = Math.max(1, Math.floor(wanted.length / 3));
  const scored: { candidate: string; distance: number }[] = [];
  for (const candidate of candidates) {
    const other = simplify(candidate);
    const contains = Math.min(wanted.length, other.length) >= 3 && (other.includes(wanted) || wanted.includes(other));
    const comparable = Math.abs(other.length - wanted.length) <= tolerance;
    const distance = comparable ? editDistance(wanted, other) : Number.POSITIVE_INFINITY;
    if (distance <= tolerance) scored.push({ candidate, distance });
    else if (contains) scored.push({ candidate, distance: tolerance + Math.abs(other.length - wanted.length) });
  }
  scored.sort((left, right) => left.distance - right.distance);
  return scored.slice(0, limit).map(({ candidate }) => candidate);
}

/** A sentence to append to an error, with its leading space, or nothing. */
export function didYouMean(name: string, candidates: Iterable<string>): string {
  const [nearest] = nearestNames(name, candidates, 1);
  return nearest === undefined ? '' : ` Did you mean ${nearest}?`;
}

function simplify(name: string): string {
  return name.normalize('NFC').toLowerCase().replace(/[-_ ]/g, '');
}

/** Levenshtein distance, with two swapped neighbours counted as one slip. */
function editDistance(left: string, right: string): number {
  let older: number[] = [];
  let previous = Array.from({ length: right.length + 1 }, (_, column) => column);
  for (let row = 1; row <= left.length; row++) {
    const current = [row];
    for (let column = 1; column <= right.length; column++) {
      const substitution = (previous[column - 1] ?? 0) + (left[row - 1] === right[column - 1] ? 0 : 1);
      let best = Math.min(substitution, (previous[column] ?? 0) + 1, (current[column - 1] ?? 0) + 1);
      const swapped =
        row > 1 && column > 1 && left[row - 1] === right[column - 2] && left[row - 2] === right[column - 1];
      if (swapped) best = Math.min(best, (older[column - 2] ?? 0) + 1);
      current.push(best);
    }
    older = previous;
    previous = current;
  }
  return previous[right.length] ?? 0;
}
