import { ToolError } from '../../../sdk/authoring.js';

/** How long one answer is waited for. */
export interface Patience {
  readonly signal: AbortSignal;
  readonly timeoutMs: number;
}

/** The server is alive, but did not answer in time. */
export class NoAnswer extends ToolError {}
