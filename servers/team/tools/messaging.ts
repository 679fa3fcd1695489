import * as z from 'zod';
import { defineTool, leavesNotices, projectArgument, startsAgents } from '../../../sdk/authoring.js';
import { expectedDeliverable, howAnswerComes, withDeliverable } from '../../common/crew/answers.js';
import { defaultGezel } from '../../common/crew/crew.js';
import { planReaching, reach, reaching } from '../../common/crew/reaching.js';

export const messageGezel = defineTool({
  name: 'message_gezel',
  description:
    'Send a gezel, by id or name, a message to act on. Returns at once; the reply comes later. They see only what you write. If they cannot run now, it is kept for their next conversation in the project.',
  input: z.object({
    gezel: z.string().min(1).max(200),
    message: z.string().trim().min(1).max(20_000),
    project: projectArgument,
    expectedDeliverable,
  }),
  repeatable: true,
  effects: (args) => [startsAgents, leavesNotices, ...reaching(args)],
  inProject: ({ project }) => project,
  plan: (args, context) => planReaching(context, args, `Tell ${args.gezel}: ${args.message}`),
  async run(args, context) {
    const { agents, call, notices } = context;
    const gezel = await reach(context, args);
    const prompt = withDeliverable(args.message, args.expectedDeliverable);
    const isAbove = gezel === defaultGezel && call.role !== defaultGezel.role;
    const obstacle = isAbove
      ? 'The default gezel holds every toolset, so no other role can start it.'
      : await agents.whyNot(gezel.id);
    if (obstacle === undefined) {
      const agent = await agents.start({ as: 'delegate', gezel: gezel.id, prompt });
      return `Sent to ${gezel.name}, who works on it as ${agent.id}. ${howAnswerComes(context, agent)}`;
    }
    const text = `A message from ${call.agent ? call.gezel : call.caller}, sent ${new Date().toISOString()}:\n${prompt}`;
    notices.leave({ key: context.call.key, gezel: gezel.id, text });
    return `Recorded the message for ${gezel.name}, who gets it in their next conversation in ${call.project}. Nobody was started, so expect no reply. ${obstacle}`;
  },
});
