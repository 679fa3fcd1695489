import { type Effect, state } from './effects.js';

export const leavesNotices: Effect = state('notices');

export interface NewNotice {
  /** A second notice with this key is dropped, also once the first has been delivered. */
  readonly key: string;
  readonly text: string;
  /** Not before this time. The default is now. */
  readonly at?: Date;
  /** For whoever next works as this gezel in the project. The default is the caller itself. */
  readonly gezel?: string;
}

export interface Notice {
  readonly id: string;
  readonly text: string;
  readonly at: Date;
}

/**
 * Messages for later, in this call's project. One that is due is delivered once: to an agent before its next turn,
 * and to an outside client with its next tool result. No process has to be running when it falls due.
 */
export interface Notices {
  /** Needs `leavesNotices`, as the others do. */
  leave(notice: NewNotice): Notice;
  /** Those that the caller has left for itself and has not had yet, soonest first. */
  waiting(): Notice[];
  /** False unless it was one of those. */
  cancel(id: string): boolean;
}
