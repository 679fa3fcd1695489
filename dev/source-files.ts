import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './root.js';

/** The files under `folder` whose names end in `suffix`: sorted, from that folder, and without the suffix. */
export function sourcesEndingIn(folder: string, suffix: string): string[] {
  return readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith(suffix))
    .map((path) => path.slice(0, -suffix.length).replaceAll('\\', '/'))
    .sort();
}
