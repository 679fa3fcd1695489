import { getContentType, normalizeMessageContent, proto, toNumber, type WAMessage, type WASocket } from 'baileys';
import type { MessageLog } from '../../message-log.js';
import { type Chat, type Message, ownSender, withAttachment } from '../../messenger.js';
import { chatOfJid } from '../addresses.js';

/** Status updates, and the traffic between an account's own devices, are no conversation. */
const conversation = /^\+\d+$|@(g\.us|lid)$/;
const bookkeeping = /^(protocol|senderKeyDistribution|pollUpdate|keepInChat|encReaction)/;

/** WhatsApp delivers each message once, so all that a connection receives is stored at once. */
export function keepArrivals({ ev }: WASocket, log: () => MessageLog): void {
  const keep = (received: readonly WAMessage[], named: readonly Chat[] = []): void => {
    const chats = named.map((chat) => ({ ...chat, id: chatOfJid(chat.id) })).filter(({ id }) => conversation.test(id));
    // A name from the address book beats the one that someone gave themselves.
    const unnamed = received.flatMap(senderAsChat).filter(({ id }) => !log().find(id)?.name);
    log().add(received.flatMap(toMessages), [...unnamed, ...chats]);
  };
  // Gezel stores its own message when the server has taken it.
  ev.on('messages.upsert', ({ messages }) => keep(messages.filter((message) => !isPending(message))));
  ev.on('messaging-history.set', ({ messages, chats, contacts }) =>
    keep(
      messages,
      [...chats, ...contacts].flatMap(({ id, name }) => (id && name ? [{ id, name }] : [])),
    ),
  );
  ev.on('contacts.upsert', (contacts) =>
    keep(
      [],
      contacts.map(({ id, phoneNumber, name }) => ({ id: phoneNumber ?? id, name })),
    ),
  );
  ev.on('groups.upsert', (groups) =>
    keep(
      [],
      groups.map(({ id, subject }) => ({ id, name: subject })),
    ),
  );
  ev.on('messages.update', (updates) => {
    for (const { key, update } of updates) {
      const known = update.message === undefined ? undefined : log().message(key.id ?? '');
      // Anyone can claim to edit any message.
      const isOwn = known?.chat === chatOf({ key }) && known.sender.endsWith(authorOf({ key }));
      if (isOwn) log().add([{ ...known, text: textOf(update) ?? '[deleted]' }]);
    }
  });
}

/** Someone can appear under a hidden id first, and under their number later. */
export async function mergeHiddenIds({ signalRepository }: WASocket, log: MessageLog): Promise<void> {
  for (const { id } of log.chats().filter((chat) => chat.id.endsWith('@lid'))) {
    const number = await signalRepository.lidMapping.getPNForLID(id);
    if (number) log.merge(id, chatOfJid(number));
  }
}

function isPending({ key, status }: WAMessage): boolean {
  return key.fromMe === true && status === proto.WebMessageInfo.Status.PENDING;
}

function chatOf({ key: { remoteJid, remoteJidAlt, fromMe } }: WAMessage): string {
  return chatOfJid((remoteJid?.endsWith('@lid') && !fromMe ? remoteJidAlt : undefined) ?? remoteJid ?? '');
}

function authorOf(message: WAMessage): string {
  const { key, participant } = message;
  return key.fromMe ? ownSender : chatOfJid(key.participantAlt || key.participant || participant || chatOf(message));
}

function senderAsChat(message: WAMessage): Chat[] {
  const id = chatOf(message);
  const isDirect = conversation.test(id) && !id.endsWith('@g.us');
  return isDirect && !message.key.fromMe && message.pushName ? [{ id, name: message.pushName }] : [];
}

function toMessages(message: WAMessage): Message[] {
  const { key, pushName, messageTimestamp } = message;
  const [chat, text] = [chatOf(message), textOf(message)];
  if (!key.id || !conversation.test(chat) || text === undefined) return [];
  const sender = [!key.fromMe && pushName, authorOf(message)].filter(Boolean).join(' ');
  return [{ chat, id: key.id, at: new Date(toNumber(messageTimestamp) * 1000).toISOString(), sender, text }];
}

function textOf({ message }: Partial<WAMessage>): string | undefined {
  const content = normalizeMessageContent(message);
  const type = getContentType(content);
  if (!content || !type || bookkeeping.test(type)) return undefined;
  if (type === 'conversation') return content.conversation ?? '';
  const { text, caption, fileName, name }: Record<string, string | null | undefined> = Object(content[type]);
  const attachment = type === 'extendedTextMessage' ? undefined : type.replace(/Message\w*$/, '');
  return withAttachment(attachment, text || caption || fileName || name);
}
