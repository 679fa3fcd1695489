import { hostname } from 'node:os';
import { isRunning } from '../../servers/common/processes.js';
import { newId } from '../store/ids.js';
import type { Agent } from './agent-table.js';

export function newHolder(): string {
  return JSON.stringify([hostname(), process.pid, newId('holder')]);
}

/** A holder on this machine that has died is noticed at once, and any other when its lease runs out. */
export function isHeld({ holder, heldUntil = 0 }: Pick<Agent, 'holder' | 'heldUntil'>): boolean {
  if (holder === undefined || heldUntil < Date.now()) return false;
  const [host, pid] = JSON.parse(holder);
  return host !== hostname() || isRunning(pid);
}
