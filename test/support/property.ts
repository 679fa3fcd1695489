import fc from 'fast-check';

/** The same cases on every run, so that a failure can be repeated. */
export function holds(property, numRuns = 300) {
  return fc.assert(property, { seed: 20_260_728, numRuns });
}
