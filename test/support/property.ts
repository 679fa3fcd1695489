import fc from 'fast-check';

/** `GEZEL_FUZZ=50` runs fifty times as many cases, from a new seed that a failure names. */
const fuzzFactor = Number(process.env.GEZEL_FUZZ);

/** The same cases on every run, so that a failure can be repeated. */
export function holds(property, numRuns = 300) {
  return fc.assert(property, fuzzFactor ? { numRuns: numRuns * fuzzFactor } : { seed: 20_260_728, numRuns });
}
