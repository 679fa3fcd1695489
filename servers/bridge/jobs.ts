import * as z from 'zod';
import { defineTool, effectKinds, followsAgents, startsAgents, state } from '../../sdk/authoring.js';
import { describeAgent } from '../common/crew/answers.js';

const id = z.string().min(1);
const isAgent = (id: string): boolean => id.startsWith('agent_');
const agentWaitMs = 45_000;

export const jobWait = defineTool({
  name: 'job_wait',
  description:
    'Get the result of a call that became a job, waiting up to 45 s. With an approval id, runs that call once the user has approved it.',
  input: z.object({ id, timeoutMs: z.int().min(0).optional() }),
  // An approved call runs inside this one, and is judged by its own effects.
  mayAlso: effectKinds,
  effects: ({ id }) => (isAgent(id) ? [followsAgents] : []),
  repeatable: true,
  timeoutMs: () => 30 * 60_000,
  async run({ id, timeoutMs }, { jobs, agents }) {
    if (!isAgent(id)) return jobs.wait(id, timeoutMs);
    return (await agents.wait([id], { timeoutMs: timeoutMs ?? agentWaitMs })).map(describeAgent).join();
  },
});

export const jobCancel = defineTool({
  name: 'job_cancel',
  description:
    'Stop one of your running jobs, or withdraw a call that waits for approval. What a job has already changed stays changed.',
  input: z.object({ id }),
  effects: ({ id }) => [isAgent(id) ? startsAgents : state('jobs')],
  run: async ({ id }, { jobs, agents }) =>
    isAgent(id) ? (await agents.cancel([id])).map(describeAgent).join() : jobs.cancel(id),
});
