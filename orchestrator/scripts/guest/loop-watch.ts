const reportEveryMs = 50;
const maxTurnsUnchecked = 1024;

/** A function that now and then reports a loop's place. It returns how many turns may pass before it is called again. */
export function watchLoops(report: (place: string) => void): (place: string) => number {
  const { now } = Date;
  let reportedAt = now();
  let turns = 1;
  return (place) => {
    const isDue = now() - reportedAt >= reportEveryMs;
    turns = isDue ? 1 : Math.min(2 * turns, maxTurnsUnchecked);
    if (isDue) {
      reportedAt = now();
      report(place);
    }
    return turns;
  };
}
