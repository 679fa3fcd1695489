import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { ConfigFile } from '../../config/config-file.js';
import type { Desk } from '../desk.js';
import type { Checklist } from '../replies.js';

const shownLists = 6;
const items = z.array(z.object({ content: z.string(), status: z.string().default('pending') }));

/** The lists that `todowrite` has kept among the project's artifacts, the latest first. */
export function checklistsOf({ workspace }: Desk): Checklist[] {
  const folder = join(workspace.wallOf('artifacts').root, 'todos');
  const names = existsSync(folder) && statSync(folder).isDirectory() ? readdirSync(folder) : [];
  return names
    .filter((name) => name.endsWith('.json'))
    .map((name) => ({ name, updatedAt: statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((left, right) => right.updatedAt - left.updatedAt)
    .slice(0, shownLists)
    .map(({ name, updatedAt }) => ({ owner: basename(name, '.json'), updatedAt, items: itemsIn(join(folder, name)) }))
    .filter((list) => list.items.length > 0);
}

/** Any tool can write an artifact, so the file may be something else. */
function itemsIn(path: string): Checklist['items'] {
  try {
    return new ConfigFile(path, (text) => items.parse(JSON.parse(text))).current();
  } catch {
    return [];
  }
}
