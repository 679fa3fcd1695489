import * as z from 'zod';
import { defineTool, readState, state } from '../../sdk/authoring.js';
import { embeddingEffect, search } from '../common/search/search.js';
import { fitLines } from '../common/text/search-report.js';
import { noteText, shortText } from './arguments.js';
import { lessonsFile, parseLessons, withLesson } from './lessons.js';
import { changeText, decodeLeniently } from './note-files.js';
import { Notebook, scopes } from './notebook.js';
import { formatOutcome, results, summarizeOutcomes } from './outcomes.js';
import { factKey } from './same-fact.js';

/** How many matching records name the strategies to show. Their counts cover every record. */
const maxRecords = 300;

export const recordOutcome = defineTool({
  name: 'record_outcome',
  argumentAliases: { taskType: 'task', approach: 'strategy', result: 'outcome', note: 'notes' },
  description:
    'Record whether a strategy worked for a kind of task, once you know. Records add up across sessions and projects; recall_outcomes gives the tally.',
  input: z.object({
    task: shortText.min(1).describe('The kind of task, such as "fix a flaky test"'),
    strategy: shortText.min(1),
    outcome: z.enum(results),
    notes: noteText.optional(),
  }),
  effects: () => [state('memories')],
  async run({ outcome, ...record }, context) {
    const { path } = await new Notebook(context, 'gezel', 'outcomes').add(outcome, formatOutcome(record));
    return `Recorded (${outcome}) in ${path} of the gezel's memory.`;
  },
});

export const recallOutcomes = defineTool({
  name: 'recall_outcomes',
  argumentAliases: { query: 'task', q: 'task', taskType: 'task' },
  description:
    'Before choosing an approach, see which strategies worked or failed on similar tasks in the past, with counts and the latest notes. Without task, gives the most recent ones.',
  input: z.object({ task: shortText.optional(), limit: z.int().min(1).max(50).default(10) }),
  effects: () => [readState('memories'), embeddingEffect],
  async run({ task, limit }, context) {
    const notebook = new Notebook(context, 'gezel', 'outcomes');
    const { cache, collection, prefix } = notebook.index;
    const notices = await notebook.refresh();
    const shows = (source: string): boolean => source.startsWith(prefix);
    const found = task ? await search(context, cache, collection, { text: task, limit: maxRecords, shows }) : undefined;
    const lines = await notebook.index.use((database) => summarizeOutcomes(database, prefix, found?.hits, limit));
    if (lines.length === 0)
      lines.push(`No outcome is recorded${task ? ' for such a task' : ''}. record_outcome adds one.`);
    return [...fitLines(lines, context.outputChars), ...notices, ...(found?.notice ? [`[${found.notice}]`] : [])].join(
      '\n',
    );
  },
});

export const evolve = defineTool({
  name: 'evolve',
  argumentAliases: { paragraph: 'text', content: 'text' },
  description:
    'Add a paragraph to a section of your own lessons: lasting guidance on how to work with this user or, with scope project, this repository. For plain facts, use save_memory.',
  input: z.object({
    section: shortText.min(1).default('General'),
    text: noteText,
    scope: z.enum(scopes).default('gezel'),
  }),
  effects: () => [state('memories')],
  run({ section, text, scope }, context) {
    const { files } = new Notebook(context, scope);
    return files.edit([lessonsFile], async (draft) => {
      const bytes = draft.exists(lessonsFile) ? await draft.read(lessonsFile) : Buffer.alloc(0);
      const twin = parseLessons(await decodeLeniently(bytes)).find((lesson) => factKey(lesson.text) === factKey(text));
      if (twin)
        return `Duplicate: the ${scope}'s lessons already say this${twin.section && `, under "${twin.section}"`}.`;
      draft.write(
        lessonsFile,
        await changeText(bytes, (old, withEndings) => withLesson(old, { section, text }, withEndings)),
      );
      return `Added to "${section}" in the ${scope}'s ${lessonsFile}.`;
    });
  },
});
