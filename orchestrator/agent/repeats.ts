import { sha256 } from '../../policy/audit-chain.js';
import type { ToolCallPart } from './steps.js';

const warnAt = 3;
const stopAt = 6;

/** Counts calls that get the same result as before, with nothing new in between. */
export class Repeats {
  private readonly counts = new Map<string, number>();
  /** Set once the model has ignored the warnings. */
  stuckOn?: string;

  /** The result, with a warning if it is a repeat. */
  note(call: ToolCallPart, result: string): string {
    // Ids differ from call to call, and say nothing new.
    const key = sha256(JSON.stringify([call.tool, call.arguments, result.replace(/\b(call|run|ask)_[0-9a-f]+/g, '')]));
    const times = (this.counts.get(key) ?? 0) + 1;
    if (times === 1) for (const other of this.counts.keys()) this.counts.set(other, 1);
    this.counts.set(key, times);
    if (times >= stopAt) this.stuckOn = call.tool;
    return times < warnAt
      ? result
      : `${result}\n[You have made this call ${times} times with the same result. Do something else, or say what stops you.]`;
  }
}
