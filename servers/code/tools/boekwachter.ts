import * as z from 'zod';
import { defineTool } from '../../../sdk/authoring.js';
import { cancelRounds, filesPerRound, roundEffects, roundTimeoutMs, scheduleRound } from '../review/chore.js';
import { runRound } from '../review/round.js';

export const reviewChangedFiles = defineTool({
  name: 'review_changed_files',
  description:
    "The Boekwachter: review the source files that changed lately and that it has not reviewed yet, newest first, within the day's token budget. It can go on doing so in the background, if the user wants that. For one file, use file_review.",
  input: z.object({
    background: z.boolean().optional().describe('Switch background review of this workspace on or off'),
    maxFiles: z.int().min(1).max(200).default(filesPerRound),
  }),
  effects: () => roundEffects,
  timeoutMs: () => roundTimeoutMs,
  async run({ background, maxFiles }, context) {
    if (background === undefined) return runRound(context, maxFiles);
    if (!background) {
      cancelRounds(context);
      return 'The Boekwachter is off for this workspace.';
    }
    scheduleRound(context);
    const headline = `The Boekwachter is on for this workspace. ${context.chores.caveat ?? ''}`.trim();
    return `${headline}\n${await runRound(context, maxFiles)}`;
  },
});
