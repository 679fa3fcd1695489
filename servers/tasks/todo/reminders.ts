import * as z from 'zod';
import { defineTool, leavesNotices, ToolError } from '../../../sdk/authoring.js';
import { parseWhen } from './times.js';

const maxWaiting = 100;

export const setReminder = defineTool({
  name: 'set_reminder',
  description:
    'Leave yourself a message for later. Once it is due, it comes with your next tool result or turn in this project, also in a later conversation; it wakes nobody. With no arguments, lists those that wait.',
  input: z.object({
    message: z.string().trim().min(1).max(2000).optional(),
    when: z.string().max(100).optional().describe('Such as "in 20 minutes", "tomorrow 9:00" or an ISO time'),
    cancel: z.string().max(100).optional().describe('The id of a reminder to drop'),
  }),
  argumentAliases: { text: 'message', prompt: 'message', at: 'when', in: 'when', time: 'when', delay: 'when' },
  repeatable: true,
  effects: () => [leavesNotices],
  async run(args, context) {
    const { message, when, cancel } = args;
    const { notices, call } = context;
    if (cancel !== undefined) {
      if (message || when) throw new ToolError('Cancel in one call, and set the new reminder in another.', 'invalid');
      if (notices.cancel(cancel)) return `Cancelled ${cancel}.`;
      throw new ToolError(`No reminder ${cancel} is waiting. Call with no arguments to list yours.`, 'not-found');
    }
    const waiting = notices.waiting();
    if (!message && !when)
      return waiting.map(({ id, text }) => `${id}: ${text}`).join('\n') || 'No reminder is waiting.';
    if (!message || !when) throw new ToolError('Give both message and when.', 'invalid');
    if (waiting.length >= maxWaiting) throw new ToolError(`${maxWaiting} reminders are waiting. Cancel one first.`);

    const due = parseWhen(when, new Date());
    const { id, at } = notices.leave({
      key: context.call.key,
      at: due,
      text: `Your reminder for ${due.toISOString()}: ${message}`,
    });
    const how = call.agent
      ? 'at your first turn'
      : call.caller === 'cli'
        ? 'at the first turn of gezel run or gezel chat'
        : 'with your first tool result';
    return `Set ${id} for ${at.toISOString()}. It comes ${how} after that time.`;
  },
});
