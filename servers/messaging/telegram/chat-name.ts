import { ToolError } from '../../../sdk/authoring.js';

/** An id, or a username with its `@`. */
export function telegramChatOf(typed: string): string {
  if (/^-?\d{1,16}$/.test(typed)) return typed;
  const username = typed.match(/^(?:@|(?:https:\/\/)?t\.me\/)([a-z]\w{2,31})$/i)?.[1];
  if (username) return `@${username}`;
  // A bare first name is most likely some stranger's username.
  throw new ToolError(`${typed} is no Telegram chat. Give an id from the action chats, or an @username.`, 'invalid');
}
