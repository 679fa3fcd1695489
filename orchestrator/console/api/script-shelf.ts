import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ScriptShelf } from '../../scripts/source/library.js';

/** Read as the user, and not through a tool, so that looking at the page leaves nothing in the history. */
export function plainFolder(folder: string): ScriptShelf {
  return {
    list: async () => ({
      entries: readdirSync(folder, { withFileTypes: true }).map((entry) => ({
        name: entry.name,
        kind: entry.isDirectory() ? 'dir' : 'file',
      })),
    }),
    read: async (name) => readFileSync(join(folder, name)),
  };
}
