import * as z from 'zod';
import { type Context, defineTool, prefersModel, read, state } from '../../../sdk/authoring.js';
import { changesIssues } from '../../common/file-issues/issue.js';
import boekwachterSettings from './boekwachter.settings.js';
import { changesLedger } from './ledger.js';
import { roundMs, runRound } from './round.js';

export const filesPerRound = 20;
export const roundEffects = [read('.'), changesIssues, changesLedger, prefersModel, state('chores')];
/** It leaves room for the index, and for the last file that a round begins. */
export const roundTimeoutMs = 3 * roundMs;

export const boekwachterRound = defineTool({
  name: 'boekwachter_round',
  description: 'Review changed files in the background.',
  input: z.object({}),
  effects: () => roundEffects,
  timeoutMs: () => roundTimeoutMs,
  run(_args, context) {
    // Scheduled afterwards, it would undo a switching off that came during the round.
    scheduleRound(context);
    return runRound(context, filesPerRound);
  },
});

export function scheduleRound(context: Context): void {
  const { everySeconds } = context.settings.section(boekwachterSettings);
  context.chores.schedule(keyOf(context), new Date(Date.now() + everySeconds * 1000), boekwachterRound, {});
}

export function cancelRounds(context: Context): void {
  context.chores.cancel(keyOf(context));
}

/** A repository's worktrees share a project, but not their files. */
function keyOf({ fs }: Context): string {
  return `boekwachter ${fs.root}`;
}
