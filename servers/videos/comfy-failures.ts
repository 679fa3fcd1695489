import * as z from 'zod';

const problem = z.object({ type: z.string().optional(), message: z.string(), details: z.string().default('') });

const rejection = z.object({
  error: problem,
  node_errors: z.record(z.string(), z.object({ class_type: z.string(), errors: z.array(problem) })).catch({}),
});

/** Why ComfyUI refused a graph. */
export function explainRejection(body: unknown): string | undefined {
  const { error, node_errors: nodes } = rejection.safeParse(body).data ?? {};
  if (!error || !nodes) return undefined;
  const faults = Object.values(nodes).flatMap(({ class_type, errors }) =>
    errors.map((fault) => ({ ...fault, node: class_type })),
  );
  if (faults.length === 0)
    return /not exist|not found/.test(error.message)
      ? `${error.message} Update ComfyUI, or install that node`
      : error.message;
  const lacksFile = faults.some(({ type }) => type === 'value_not_in_list');
  const fix = lacksFile
    ? 'It lacks a model file: add that, or name one that it has under videos in settings.json. '
    : '';
  return fix + faults.map(({ node, message, details }) => `${node}: ${details || message}`).join('; ');
}

export const statusMessages = z.array(z.tuple([z.string(), z.unknown()]));

const crash = z.object({ node_type: z.string(), exception_message: z.string() });

/** Why a graph that had started did not finish. */
export function explainRun(messages: z.output<typeof statusMessages>): string {
  const events = new Map(messages);
  if (events.has('execution_interrupted')) return 'The clip was interrupted in ComfyUI.';
  const { node_type: node, exception_message: message = '' } =
    crash.safeParse(events.get('execution_error')).data ?? {};
  if (!node) return 'ComfyUI failed. Its log says why.';
  const fix = /out of memory|Allocation on device/i.test(message) ? ' Ask for a smaller size or fewer frames.' : '';
  return `ComfyUI failed in ${node}: ${message.trim().split('\n')[0]?.replace(/\.$/, '')}.${fix}`;
}
