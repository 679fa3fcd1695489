import * as z from 'zod';
import { type Context, ToolError } from '../../../sdk/authoring.js';
import { callService } from '../../common/services/call-service.js';
import { keyAdvice } from '../../common/services/failures.js';
import { effectOfService, type Service } from '../../common/services/service.js';
import { requireSecret } from '../chat-action.js';
import { MessageLog } from '../message-log.js';
import messagingSettings from '../messaging.settings.js';
import type { Messenger } from '../messenger.js';
import { messagingRecords } from '../records.js';
import { type BotMessage, botMessage, botUpdate, messagesIn, toChat, toMessage } from './bot-messages.js';
import { telegramChatOf } from './chat-name.js';

export const botSecret = 'TELEGRAM_BOT_TOKEN';

/** Of 100 updates each. */
const maxPages = 50;

const floodWait = z.object({ parameters: z.object({ retry_after: z.number() }) });

export function telegramBot(context: Context): Messenger {
  const token = requireSecret(context, botSecret, `Get one from @BotFather, then run: gezel secret set ${botSecret}`);
  const botId = token.match(/^(\d+):[\w-]+$/)?.[1];
  if (!botId)
    throw new ToolError(`${botSecret} is not a bot's token, which has digits, a colon and letters. Set it again.`);
  const log = new MessageLog(context.databases.records(messagingRecords), `telegram:${botId}`);
  const keep = (messages: BotMessage[]): void =>
    log.add(
      messages.map((message) => toMessage(message, botId)),
      messages.map(toChat),
    );

  /** Asking for the next page makes Telegram forget the last, so each is stored first. */
  async function catchUp(): Promise<void> {
    let offset: number | undefined;
    for (let page = 0; page < maxPages; page++) {
      const answer = z.object({ result: z.array(botUpdate) });
      const request = { path: `/bot${token}/getUpdates`, query: { offset }, answer };
      const updates = (await callService(context, botApi(context, 'network'), request)).data.result;
      const last = updates.at(-1);
      if (!last) return;
      keep(updates.flatMap(messagesIn));
      offset = last.update_id + 1;
    }
  }

  return {
    title: `the Telegram bot ${botId}`,
    identity: `bot ${botId}`,
    effect: (kind) => effectOfService(botApi(context, kind)),
    chatOf: telegramChatOf,
    nameOf: (chat) => log.find(chat)?.name ?? undefined,
    async send({ chat, text, replyTo }) {
      // The Bot API knows channels by their username, but people only by their id.
      const json = { chat_id: log.find(chat)?.id ?? chat, text, reply_parameters: replyTo && { message_id: replyTo } };
      const request = { path: `/bot${token}/sendMessage`, json, answer: z.object({ result: botMessage }) };
      const sent = (await callService(context, botApi(context, 'send'), request)).data.result;
      keep([sent]);
      return toMessage(sent, botId);
    },
    read: (reading) => catchUp().then(() => log.read(reading)),
    chats: (limit) => catchUp().then(() => log.chats(limit)),
  };
}

function botApi({ settings }: Context, judgedAs: Service['judgedAs']): Service {
  return {
    name: 'Telegram',
    setting: 'messaging.telegram.baseUrl',
    baseUrl: settings.section(messagingSettings).telegram.baseUrl,
    defaultUrl: 'https://api.telegram.org',
    judgedAs,
    waitSeconds: (_response, body) => floodWait.safeParse(body).data?.parameters.retry_after,
    advise(status, reason) {
      if (status === 401 || (status === 404 && reason)) return keyAdvice(botSecret);
      if (status === 409) return "Another program takes this bot's messages. Stop it, or give Gezel a bot of its own.";
      if (status === 403 || /chat not found|supergroup/.test(reason))
        return 'A bot can write only to people who wrote to it, and to groups that it is in. The action chats lists them.';
      return undefined;
    },
  };
}
