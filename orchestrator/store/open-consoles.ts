import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Home } from '../config/home.js';
import { writePrivateFile } from './private-files.js';

const noteSchema = z.object({
  pid: z.int(),
  port: z.int(),
  /** A page that is open keeps moving this ahead. */
  watchedUntil: z.number(),
});

/** How the user's other processes learn of a console. It holds no credential. */
export type ConsoleNote = z.output<typeof noteSchema>;

export function noteConsole(home: Home, port: number, watchedUntil: number): void {
  writePrivateFile(notePath(home, port), JSON.stringify({ pid: process.pid, port, watchedUntil }));
}

export function removeConsoleNote(home: Home, port: number): void {
  rmSync(notePath(home, port), { force: true });
}

export function runningConsoles(home: Home): ConsoleNote[] {
  const folder = home.file('state', 'runtime');
  if (!existsSync(folder)) return [];
  return readdirSync(folder)
    .filter((name) => /^console-\d+\.json$/.test(name))
    .flatMap((name) => {
      try {
        const note = noteSchema.parse(JSON.parse(readFileSync(join(folder, name), 'utf8')));
        // It throws where the process has ended, or its number has gone to another user's.
        process.kill(note.pid, 0);
        return [note];
      } catch {
        return [];
      }
    });
}

/** Whether a console's page is open in some browser. */
export function isConsoleWatched(home: Home): boolean {
  return runningConsoles(home).some(({ watchedUntil }) => watchedUntil > Date.now());
}

function notePath(home: Home, port: number): string {
  return join(home.folder('state', 'runtime'), `console-${port}.json`);
}
