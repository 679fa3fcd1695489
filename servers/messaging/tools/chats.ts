import * as z from 'zod';
import { type Context, defineTool, state } from '../../../sdk/authoring.js';
import { chatInput, planChatAction, runChatAction } from '../chat-action.js';
import type { Messenger } from '../messenger.js';
import { messagingRecords } from '../records.js';
import { telegramAccount, telegramUser } from '../telegram/account.js';
import { botSecret, telegramBot } from '../telegram/bot.js';
import { whatsappAccount, whatsappUser } from '../whatsapp/account.js';

const argumentAliases = { to: 'chat', chatId: 'chat', message: 'text' };

export const telegram = defineTool({
  name: 'telegram',
  description:
    "Send a Telegram message once the user approves it, read the latest messages, or list the chats. It acts as the user's bot, which sees only what is sent to it, or as their own account.",
  argumentAliases,
  input: chatInput.extend({
    chat: chatInput.shape.chat.describe('An id, or @username. Leave it out to read across chats'),
    replyTo: z.int().min(1).optional().describe("A message's id"),
    account: z.enum(['bot', 'user']).optional().describe('The default is the bot, if there is one'),
  }),
  needs: [
    {
      kind: 'secret',
      anyOf: [botSecret, telegramAccount.secret],
      fix: `Store a bot's token with gezel secret set ${botSecret}, or link your own account with gezel pair telegram.`,
    },
  ],
  effects: () => [state(messagingRecords.name)],
  mayAlso: ['network', 'send'],
  plan: async (args, context) => planChatAction(telegramAs(args.account, context), args, 'telegram'),
  run: (args, context) => runChatAction(telegramAs(args.account, context), args),
});

export const whatsapp = defineTool({
  name: 'whatsapp',
  description:
    "Send a WhatsApp message from the user's own account once they approve it, read the latest messages, or list the chats. Reading marks nothing as read.",
  argumentAliases,
  input: chatInput.extend({
    chat: chatInput.shape.chat.describe(
      'A phone number with its country code, or an id. Leave it out to read across chats',
    ),
  }),
  needs: [
    {
      kind: 'package',
      anyOf: [whatsappAccount.package.name],
      fix: 'It is opt-in; gezel pair whatsapp prints the command that installs it.',
    },
    { kind: 'secret', anyOf: [whatsappAccount.secret], fix: 'Link an account with: gezel pair whatsapp' },
  ],
  effects: () => [state(messagingRecords.name)],
  mayAlso: ['network', 'send'],
  plan: async (args, context) => planChatAction(whatsappUser(context), args, 'whatsapp'),
  run: (args, context) => runChatAction(whatsappUser(context), args),
});

function telegramAs(account: 'bot' | 'user' | undefined, context: Context): Messenger {
  const chosen = account ?? (context.settings.secret(botSecret) ? 'bot' : 'user');
  return chosen === 'bot' ? telegramBot(context) : telegramUser(context);
}
