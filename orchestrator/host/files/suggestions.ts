import { readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { ToolError } from '../../../sdk/errors.js';
import { nearestNames } from '../../../sdk/wording.js';
import type { Area } from './area.js';
import { findFiles } from './find.js';
import { SearchScope } from './search-scope.js';
import { lstatIfPresent } from './system-errors.js';
import type { Place } from './wall.js';

const searchTimeoutMs = 1000;
const maxSuggestions = 3;

export async function notFound(area: Area, place: Place, signal: AbortSignal, noun = 'file'): Promise<ToolError> {
  const respelled = respell(area, place.realPath);
  const suggestions = respelled.length > 0 ? respelled : await sameNameElsewhere(area, place, signal);
  const hint = suggestions.length > 0 ? ` Did you mean ${suggestions.slice(0, maxSuggestions).join(' or ')}?` : '';
  return new ToolError(`No ${noun} ${place.path} in ${area.wall.label}.${hint}`, 'not-found');
}

/** Follows the path name by name, taking the nearest existing names where one is wrong. */
function respell(area: Area, path: string): string[] {
  const stem = (name: string): string => posix.parse(name).name;
  let candidates = ['.'];
  for (const name of path.replaceAll('\\', '/').split('/')) {
    candidates = candidates.flatMap((folder) => {
      const names = namesIn(join(area.wall.root, folder));
      const otherExtension = names.filter((other) => stem(other) === stem(name));
      const nearest = names.includes(name) ? [name] : new Set([...otherExtension, ...nearestNames(name, names)]);
      return [...nearest].map((found) => posix.join(folder, found));
    });
    candidates = candidates
      .filter((found) => area.shows('look', { path: found, realPath: found }))
      .slice(0, maxSuggestions);
  }
  return candidates.filter((found) => found !== path);
}

function namesIn(folder: string): string[] {
  try {
    return lstatIfPresent(folder)?.isDirectory() ? readdirSync(folder) : [];
  } catch {
    return [];
  }
}

async function sameNameElsewhere(area: Area, place: Place, signal: AbortSignal): Promise<readonly string[]> {
  const name = posix.basename(place.path).replace(/[^\p{L}\p{N}._-]/gu, '?');
  const selection = { path: '.', include: [name], timeoutMs: searchTimeoutMs };
  try {
    return (await findFiles(new SearchScope(area, area.wall.locate('.'), selection, signal))).paths;
  } catch {
    return [];
  }
}
