import type { Server } from '@modelcontextprotocol/server';

/** Least severe first. */
const logLevels: readonly unknown[] = 'debug info notice warning error critical alert emergency'.split(' ');

/** What each legacy session has asked for with `logging/setLevel`. */
export const sessionLogLevels = new WeakMap<Server, string>();

export function isBelow(level: unknown, threshold: unknown): boolean {
  return logLevels.indexOf(level) < logLevels.indexOf(threshold);
}
