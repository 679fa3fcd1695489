import * as z from 'zod';
import { type Context, codeOf, defineTool, projectArgument, readState, state } from '../../../sdk/authoring.js';
import { Crew } from '../../common/crew/crew.js';
import { movesTasks, readsTasks } from '../../common/tasks/effects.js';
import {
  describeSuggestion,
  disable,
  enable,
  type Suggestion,
  suggestionsOf,
  suggestionWith,
} from '../suggested-work.js';
import { readsTypes, TypeLibrary } from '../types/library.js';
import { lines } from '../wording.js';

const suggestion = { key: z.string().min(1).max(300), project: projectArgument };

const changing = {
  repeatable: true,
  effects: () => [state('crew'), readsTypes, ...movesTasks],
  inProject: ({ project }: { project?: string }) => project,
};

export const listSuggestedWork = defineTool({
  name: 'list_suggested_work',
  description:
    "List the recurring craftbook runs that a project's type and roster propose, each with its key and whether it is enabled.",
  input: z.object({ project: projectArgument }),
  effects: () => [readState('crew'), readsTypes, readsTasks],
  inProject: ({ project }) => project,
  run: async (_args, context) =>
    lines(...(await suggestions(context)).map(describeSuggestion)) ||
    'Nothing is suggested. Suggestions come with a project type, and with a reviewer or copywriter on the roster.',
});

export const enableSuggestedWork = defineTool({
  ...changing,
  name: 'enable_suggested_work',
  description:
    'Turn suggested work on: creates the task that runs its craftbook on a schedule, or resumes it. Ask the user first, since each run uses a model.',
  input: z.object({ ...suggestion, params: z.record(z.string(), z.string()).optional().describe("The craftbook's") }),
  run: async ({ key, params }, context) => enable(context, suggestionWith(key, await suggestions(context)), params),
});

export const disableSuggestedWork = defineTool({
  ...changing,
  name: 'disable_suggested_work',
  description: 'Pause suggested work that is enabled, or dismiss a suggestion that is not.',
  input: z.object(suggestion),
  run: async ({ key }, context) => disable(context, suggestionWith(key, await suggestions(context))),
});

async function suggestions(context: Context): Promise<Suggestion[]> {
  const id = new Crew(context).profileOf(context.call.project).projectType?.id;
  try {
    return suggestionsOf(context, id === undefined ? undefined : (await new TypeLibrary(context).require(id)).type);
  } catch (error) {
    // The user has deleted the type.
    if (codeOf(error) === 'not-found') return suggestionsOf(context, undefined);
    throw error;
  }
}
