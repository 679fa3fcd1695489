import { type Context, messageOf } from '../../../sdk/authoring.js';
import { fullBriefing } from './briefing.js';
import { activeStepOf, ownerOf, progressOf, type Task } from './task.js';

export interface HandOver {
  /** The step is someone else's now. */
  readonly isStarted: boolean;
  readonly news?: string;
}

/** Starts the gezel whose step is active. A second call in the same turn starts no second agent. */
export async function startOwner({ agents }: Context, task: Task): Promise<HandOver> {
  const step = task.status === 'active' ? activeStepOf(task) : undefined;
  if (!step) return { isStarted: false };
  const owner = ownerOf(task, step);
  if (owner.kind === 'user') return { isStarted: false, news: `The step ${step.id} is the user's. Tell them.` };

  const { gezelId: gezel } = owner;
  const notStarted = (why: string): HandOver => ({ isStarted: false, news: `${gezel} was not started: ${why}` });
  const obstacle = await agents.whyNot(gezel);
  if (obstacle !== undefined) return notStarted(obstacle);
  const rejection = progressOf(task, step.id)?.lastGateReject;
  const prompt = [
    `Work on this task. read_task_notes has what earlier steps left. Go on while the steps are yours.`,
    fullBriefing(task, ...(rejection ? [`The gate last rejected this:\n${rejection}`] : [])),
  ].join('\n\n');
  try {
    const key = `task ${task.ref} turn ${task.course.turn} for ${gezel}`;
    const { id } = await agents.start({ as: 'delegate', gezel, task: task.ref, key, prompt });
    return { isStarted: true, news: `${gezel} (${id}) has taken over the step ${step.id}. Leave it to them.` };
  } catch (error) {
    return notStarted(messageOf(error));
  }
}
