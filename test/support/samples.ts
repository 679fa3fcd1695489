import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** A path among other people's real files, which are kept outside the repository. */
export function samplePath(...names) {
  const folder = process.env.GEZEL_SAMPLES;
  if (!folder || !existsSync(folder)) throw new Error('Set GEZEL_SAMPLES to the folder of sample files.');
  return join(resolve(folder), ...names);
}
