import * as z from 'zod';
import { defineTool, effectKinds, state } from '../../sdk/authoring.js';

const id = z.string().min(1);

export const jobWait = defineTool({
  name: 'job_wait',
  description:
    'Get the result of a call that became a job, waiting up to 45 s. With an approval id, runs that call once the user has approved it.',
  input: z.object({ id, timeoutMs: z.int().min(0).optional() }),
  // An approved call runs inside this one, and is judged by its own effects.
  mayAlso: effectKinds,
  effects: () => [],
  timeoutMs: () => 30 * 60_000,
  run: ({ id, timeoutMs }, { jobs }) => jobs.wait(id, timeoutMs),
});

export const jobCancel = defineTool({
  name: 'job_cancel',
  description:
    'Stop one of your running jobs, or withdraw a call that waits for approval. What a job has already changed stays changed.',
  input: z.object({ id }),
  effects: () => [state('jobs')],
  run: ({ id }, { jobs }) => jobs.cancel(id),
});
