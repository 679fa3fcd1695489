import * as z from 'zod';
import { type Chat, type Message, ownSender, withAttachment } from '../messenger.js';

/** An animation also has `document`, and a venue `location`, so the order counts. */
const attachments = `photo video video_note voice audio animation document sticker contact poll venue location`.split(
  ' ',
);

const party = z.object({
  id: z.number(),
  title: z.string().optional(),
  first_name: z.string().optional(),
  last_name: z.string().optional(),
  username: z.string().optional(),
});

export const botMessage = z.looseObject({
  message_id: z.number(),
  date: z.number(),
  chat: party,
  from: party.optional(),
  text: z.string().optional(),
  caption: z.string().optional(),
});

export const botUpdate = z.object({
  update_id: z.number(),
  message: botMessage.optional(),
  edited_message: botMessage.optional(),
  channel_post: botMessage.optional(),
  edited_channel_post: botMessage.optional(),
});

export type BotMessage = z.output<typeof botMessage>;

export function messagesIn({ update_id: _id, ...kinds }: z.output<typeof botUpdate>): BotMessage[] {
  return Object.values(kinds);
}

export function toMessage(message: BotMessage, botId: string): Message {
  const { message_id, date, chat, from = chat, text, caption } = message;
  const attachment = attachments.find((kind) => kind in message);
  return {
    chat: String(chat.id),
    id: String(message_id),
    at: new Date(date * 1000).toISOString(),
    sender: String(from.id) === botId ? ownSender : `${nameOf(from)} ${usernameOf(from) ?? from.id}`,
    text: withAttachment(attachment, text ?? caption) || '[no text]',
  };
}

export function toChat({ chat }: BotMessage): Chat {
  return { id: String(chat.id), name: nameOf(chat), username: usernameOf(chat) };
}

function nameOf({ title, first_name, last_name }: z.output<typeof party>): string {
  return title ?? [first_name, last_name].filter(Boolean).join(' ');
}

function usernameOf({ username }: z.output<typeof party>): string | undefined {
  return username && `@${username}`;
}
