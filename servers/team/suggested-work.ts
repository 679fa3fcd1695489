import { type Context, didYouMean, type ProjectType, type Schedule, ToolError } from '../../sdk/authoring.js';
import { fillText, type Values } from '../common/craftbooks/placeholders.js';
import { Crew } from '../common/crew/crew.js';
import { createTask } from '../common/tasks/creation.js';
import { setStatus } from '../common/tasks/status.js';
import { TaskStore } from '../common/tasks/store.js';
import { lines } from './wording.js';

const nightShift = '0 22 * * *';

export interface Suggestion {
  readonly key: string;
  readonly schedule: Schedule;
  readonly state: 'suggested' | 'enabled' | 'paused' | 'dismissed';
  /** The task that repeats it, unless that has been closed or removed. */
  readonly taskRef?: string;
}

/** What the roster's templates and the project's type propose, and what has become of it. */
export function suggestionsOf(context: Context, type: ProjectType | undefined): Suggestion[] {
  const { gilde, call } = context;
  const crew = new Crew(context);
  const { gezelIds, projectType, work = {} } = crew.profileOf(call.project);
  const roles = crew.list().flatMap(({ id, role }) => (gezelIds.includes(id) ? [gilde.roleIdOf(role)] : []));
  const values = { name: context.projects.find(call.project).name, ...projectType?.params };

  const suggest = (source: string, proposed: Schedule): Suggestion => {
    const key = `${source}:${proposed.key ?? proposed.craftbook}`;
    const params = Object.entries(proposed.params ?? {}).map(([name, text]) => [name, fillText(text, values)]);
    const schedule = { ...proposed, params: Object.fromEntries(params) };
    const taskRef = work[key]?.taskRef;
    const status = taskRef && new TaskStore(context).find(taskRef)?.status;
    if (status === 'active' || status === 'paused')
      return { key, schedule, taskRef, state: status === 'active' ? 'enabled' : status };
    return { key, schedule, state: work[key] || schedule.consent === 'disabled' ? 'dismissed' : 'suggested' };
  };
  const fromTemplates = gilde.templates.flatMap(({ id, role, schedules = [] }) =>
    schedules
      .map((schedule) => suggest(`gezel-template:${id}`, schedule))
      .filter(({ taskRef }) => taskRef || roles.includes(role)),
  );
  return [
    ...(type?.schedules ?? []).map((schedule) => suggest(`project-type:${type?.id}`, schedule)),
    ...fromTemplates,
  ];
}

export function suggestionWith(key: string, suggestions: readonly Suggestion[]): Suggestion {
  const found = suggestions.find((suggestion) => suggestion.key === key);
  if (found) return found;
  const hint = didYouMean(
    key,
    suggestions.map((suggestion) => suggestion.key),
  );
  throw new ToolError(`No suggested work ${key}.${hint} list_suggested_work shows the keys.`, 'not-found');
}

export function describeSuggestion({ key, state, taskRef, schedule }: Suggestion): string {
  const { craftbook, runMode, reason } = schedule;
  const when = `${runMode === 'night-shift' ? 'night shift, ' : ''}cron ${cronOf(schedule)}`;
  return `${key}: ${state}${taskRef ? ` as ${taskRef}` : ''}. Runs ${craftbook} (${when}).${reason ? ` ${reason}.` : ''}`;
}

/** Other params need another task, since a task's craftbook is fixed when it is made. */
export async function enable(
  context: Context,
  { key, schedule, state, taskRef }: Suggestion,
  params?: Values,
): Promise<string> {
  const crew = new Crew(context);
  const { project } = context.call;
  const { work } = crew.profileOf(project);
  const spawnsParams = params && { ...schedule.params, ...params };
  if (taskRef && (!spawnsParams || JSON.stringify(spawnsParams) === JSON.stringify(work?.[key]?.params))) {
    if (state === 'paused') await setStatus(context, taskRef, 'active', { dispatch: false });
    return lines(`${key} is enabled, as ${taskRef}.`, context.chores.caveat);
  }
  const chosen = spawnsParams ?? schedule.params;
  const { task, text } = await createTask(context, {
    title: `Recurring: ${schedule.craftbook}`,
    description: lines(
      `Starts the craftbook ${schedule.craftbook} on its schedule, as the suggested work ${key}.`,
      schedule.reason,
    ),
    isBystander: true,
    spawnsCraftbookId: schedule.craftbook,
    spawnsParams: chosen,
    cron: cronOf(schedule),
    cronOverlap: schedule.overlap,
    key: `${project} ${key} after ${work?.[key]?.taskRef}`,
  });
  if (taskRef) await setStatus(context, taskRef, 'canceled');
  crew.updateProfile(project, (profile) => ({
    work: { ...profile.work, [key]: { taskRef: task.ref, params: chosen } },
  }));
  return lines(`${key} is enabled, as ${task.ref}${taskRef ? `, in place of ${taskRef}` : ''}.`, text);
}

export async function disable(context: Context, { key, state, taskRef }: Suggestion): Promise<string> {
  if (!taskRef) {
    new Crew(context).updateProfile(context.call.project, ({ work }) => ({ work: { [key]: {}, ...work } }));
    return `${key} is dismissed.`;
  }
  if (state === 'enabled') await setStatus(context, taskRef, 'paused');
  return `${key} is paused (${taskRef}). Runs that have begun go on.`;
}

function cronOf({ cron = nightShift }: Schedule): string {
  return cron;
}
