import { ToolError } from '../../../sdk/authoring.js';

/** A phone number as `+digits`, or the id of a group or of someone whose number is hidden. */
export function whatsappChatOf(typed: string): string {
  if (/^[\d-]+@(g\.us|lid)$/.test(typed)) return typed;
  const digits = chatOfJid(typed)
    .replace(/\(0\)|[\s().-]/g, '')
    .match(/^(?:\+|00)?([1-9]\d{6,14})$/)?.[1];
  if (digits) return `+${digits}`;
  throw new ToolError(
    `${typed} is no WhatsApp chat. Give a phone number with its country code, or an id from the action chats.`,
    'invalid',
  );
}

/** Leaves out the number of the device. */
export function chatOfJid(jid: string): string {
  return jid.replace(/:\d+@/, '@').replace(/^(\d+)@(s\.whatsapp\.net|c\.us)$/, '+$1');
}

export function jidOfChat(chat: string): string {
  return chat.startsWith('+') ? `${chat.slice(1)}@s.whatsapp.net` : chat;
}

export function logNameOf(number: string): string {
  return `whatsapp:${number}`;
}
