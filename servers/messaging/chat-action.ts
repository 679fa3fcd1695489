import * as z from 'zod';
import { type Context, type Plan, ToolError } from '../../sdk/authoring.js';
import { untrustedFields } from '../common/untrusted.js';
import type { Messenger, Outgoing } from './messenger.js';

export const chatInput = z.object({
  action: z.enum(['send', 'read', 'chats']),
  chat: z.union([z.string().trim().min(1).max(100), z.int()]).optional(),
  text: z.string().max(4096).regex(/\S/, 'expected some text').optional().describe('To send; plain text'),
  limit: z.int().min(1).max(100).default(20),
  before: z
    .union([z.string().min(1).max(100), z.int()])
    .optional()
    .describe("Read a chat's messages from before the one with this id"),
});

type ChatAction = z.output<typeof chatInput> & Pick<Outgoing, 'replyTo'>;

export function planChatAction(messenger: Messenger, args: ChatAction, channel: string): Plan {
  const inputs = { account: messenger.identity };
  if (args.action !== 'send') {
    const chat = chatToRead(messenger, args);
    const what = args.action === 'chats' ? 'List the chats' : `Read ${chat ? `the chat ${chat}` : 'the messages'}`;
    return { preview: `${what} of ${messenger.title}.`, effects: [messenger.effect('network')], inputs };
  }
  const { chat, text, replyTo } = outgoingOf(messenger, args);
  const name = messenger.nameOf?.(chat);
  // The other side chose that name, so it is quoted and comes after the id.
  const recipient = name ? `${chat}, ${JSON.stringify(name)}` : chat;
  const reply = replyTo ? `, in reply to message ${replyTo}` : '';
  const preview = `Send from ${messenger.title} to ${recipient}${reply}:\n\n${text}`;
  return { preview, effects: [messenger.effect('send')], inputs, channel };
}

export async function runChatAction(messenger: Messenger, args: ChatAction): Promise<string | object> {
  const { action, limit, before } = args;
  if (action === 'send') {
    const { id, chat } = await messenger.send(outgoingOf(messenger, args));
    return `Sent message ${id} to ${chat}.`;
  }
  if (action === 'chats') {
    const chats = await messenger.chats(limit + 1);
    const shown = chats.slice(0, limit).map((chat) => Object.entries(chat).filter(([, value]) => value !== null));
    return untrustedFields(messenger.title, { chats: shown.map(Object.fromEntries), hasMore: chats.length > limit });
  }
  const newest = await messenger.read({
    chat: chatToRead(messenger, args),
    limit: limit + 1,
    before: before?.toString(),
  });
  return untrustedFields(messenger.title, {
    messages: newest.slice(0, limit).reverse(),
    hasMore: newest.length > limit,
  });
}

export function requireSecret({ settings }: Context, name: string, fix: string): string {
  const value = settings.secret(name)?.trim();
  if (!value) throw new ToolError(`That needs the secret ${name}. ${fix}`, 'not-found');
  return value;
}

function outgoingOf(messenger: Messenger, { chat, text, replyTo }: ChatAction): Outgoing {
  if (chat === undefined || text === undefined)
    throw new ToolError('send needs a chat and a text. The action chats lists the chats.', 'invalid');
  return { chat: messenger.chatOf(String(chat)), text, replyTo };
}

function chatToRead(messenger: Messenger, { action, chat, text, before }: ChatAction): string | undefined {
  if (text !== undefined) throw new ToolError(`${action} takes no text. To send it, use the action send.`, 'invalid');
  if (before !== undefined && chat === undefined) throw new ToolError('before needs a chat.', 'invalid');
  return chat === undefined ? undefined : messenger.chatOf(String(chat));
}
