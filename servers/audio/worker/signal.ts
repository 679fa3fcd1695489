import type { Sound } from './wav.js';

/** Of the filter, on each side. */
const zeroCrossings = 12;
const tableSteps = 256;

/** By a windowed sinc, which also removes what the new rate cannot hold. */
export function resample({ rate, samples }: Sound, newRate: number): Sound {
  if (rate === newRate) return { rate, samples };
  const step = rate / newRate;
  const cutoff = Math.min(1, 1 / step) * 0.95;
  const reach = zeroCrossings / cutoff;
  const kernel = Float32Array.from({ length: zeroCrossings * tableSteps + 1 }, (_, index) => {
    const angle = (Math.PI * index) / tableSteps;
    return index === 0 ? 1 : (Math.sin(angle) / angle) * (0.5 + 0.5 * Math.cos(angle / zeroCrossings));
  });
  const result = new Float32Array(Math.floor(samples.length / step));
  for (let index = 0; index < result.length; index++) {
    const centre = index * step;
    const last = Math.min(samples.length - 1, Math.floor(centre + reach));
    let sum = 0;
    for (let at = Math.max(0, Math.ceil(centre - reach)); at <= last; at++)
      sum += (samples[at] ?? 0) * (kernel[Math.round(Math.abs(at - centre) * cutoff * tableSteps)] ?? 0);
    result[index] = sum * cutoff;
  }
  return { rate: newRate, samples: result };
}

/** Pieces of at most `seconds`, each cut at the quietest tenth of a second in its last third. */
export function splitAtPauses({ rate, samples }: Sound, seconds: number): Float32Array[] {
  const most = seconds * rate;
  const window = Math.round(rate / 10);
  const loudness = (start: number): number =>
    samples.subarray(start, start + window).reduce((sum, sample) => sum + Math.abs(sample), 0);
  const pieces: Float32Array[] = [];
  let start = 0;
  while (samples.length - start > most) {
    let quietest = start + most - window;
    for (let at = quietest; at > start + (most * 2) / 3; at -= window)
      if (loudness(at) < loudness(quietest)) quietest = at;
    const end = quietest + Math.floor(window / 2);
    pieces.push(samples.subarray(start, end));
    start = end;
  }
  return [...pieces, samples.subarray(start)];
}
