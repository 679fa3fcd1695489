import type { Context } from '../../../sdk/authoring.js';
import { fillCraftbook, resolveParams, taskValues, type Values } from '../craftbooks/placeholders.js';
import type { Craftbook } from '../craftbooks/schema.js';
import { Crew } from '../crew/crew.js';
import { type Assignee, now, refOf, stepOf, type Task } from './task.js';

type Given = 'description' | 'plan' | 'outcomes' | 'spawnsCraftbook' | 'spawnsParams' | 'parentTaskRef' | 'issueRef';

export interface Blueprint extends Pick<Task, 'title' | Given | 'cron' | 'fanout' | 'spawned'> {
  readonly book: Craftbook;
  readonly params?: Values;
  readonly assignee?: Assignee;
  /** For a book that names nobody. The default is the caller's gezel. */
  readonly fallbackAssignee?: Assignee;
}

/** A draft. */
export function newTask(context: Context, num: number, blueprint: Blueprint): Task {
  const { book, params = {}, assignee, fallbackAssignee, ...fields } = blueprint;
  const { project: projectId, gezel, agent, caller } = context.call;
  const own = taskValues({ projectId, num });
  const craftbookParams = resolveParams(book, params, own);
  const craftbook = fillCraftbook(book, { ...craftbookParams, ...own });
  return {
    projectId,
    num,
    ref: refOf(projectId, num),
    ...fields,
    plan: fields.plan ?? craftbook.plan,
    status: 'draft',
    assignee: assignee ?? assigneeIn(context, craftbook) ?? fallbackAssignee ?? { kind: 'gezel', gezelId: gezel },
    craftbook,
    craftbookParams,
    progress: [],
    course: { turn: 0, trail: [], owed: [] },
    artifactDir: `tasks/${num}`,
    createdBy: agent ? gezel : caller,
    createdAt: now(),
    updatedAt: now(),
  };
}

/** With a gezel's name turned into its id. Throws if there is no such gezel. */
export function knownAssignee(context: Context, assignee: Assignee): Assignee {
  if (assignee.kind === 'user') return { kind: 'user' };
  return { kind: 'gezel', gezelId: new Crew(context).find(assignee.gezelId).id };
}

/** The project's gezel for a role, who is recruited if there is none. */
export function gezelFor(context: Context, role: string): string {
  return new Crew(context).ensure(role, context.call.project).id;
}

function assigneeIn(context: Context, craftbook: Craftbook): Assignee | undefined {
  const { assignee, suggestedGezelId, suggestedRole } = stepOf({ craftbook }, craftbook.entryStepId) ?? {};
  const named = craftbook.defaultAssignee ?? assignee;
  if (named) return named;
  const gezelId = suggestedGezelId || (suggestedRole && gezelFor(context, suggestedRole));
  return gezelId ? { kind: 'gezel', gezelId } : undefined;
}
