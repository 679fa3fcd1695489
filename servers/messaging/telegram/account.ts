import * as z from 'zod';
import { type Context, defineWorker, ToolError } from '../../../sdk/authoring.js';
import { requireSecret } from '../chat-action.js';
import type { Messenger, Pairable } from '../messenger.js';
import { messagingRecords } from '../records.js';
import { telegramChatOf } from './chat-name.js';

const worker = defineWorker<typeof import('./telegram.worker.js')>({ name: 'telegram', idleMs: 0 });

const pairingMs = 5 * 60_000;

const sessionSchema = z.object({ apiId: z.int(), apiHash: z.string(), session: z.string(), who: z.string() });

export type TelegramSession = z.output<typeof sessionSchema>;

export const telegramAccount: Pairable = {
  package: { name: '@mtcute/node', version: '0.30' },
  secret: 'TELEGRAM_SESSION',
  whereToScan: 'In Telegram on your phone: Settings, Devices, Link Desktop Device.',
  async pair({ workers, settings, askHidden }) {
    const apiId = Number(settings.secret('TELEGRAM_API_ID'));
    const apiHash = settings.secret('TELEGRAM_API_HASH')?.trim();
    if (!Number.isInteger(apiId) || !apiHash) {
      throw new ToolError(
        'Telegram wants an app of your own. Make one at https://my.telegram.org/apps, and store its api_id and api_hash with gezel secret set, as TELEGRAM_API_ID and TELEGRAM_API_HASH.',
      );
    }
    const password = await askHidden('Your two-step verification password, or Enter if you have none (not shown):');
    const session = await workers.run(worker, 'pair', { apiId, apiHash, password }, { timeoutMs: pairingMs });
    return { who: session.who, session: JSON.stringify(session) };
  },
};

export function telegramUser(context: Context): Messenger {
  const session = parseSession(requireSecret(context, telegramAccount.secret, 'The user can run: gezel pair telegram'));
  const account = { session, records: context.databases.recordsFile(messagingRecords) };
  // A job is started again if another takes its process down, and a message must go only once.
  const alone = { instance: context.call.id };
  const { workers } = context;
  return {
    title: `the Telegram account ${session.who}`,
    identity: `user ${session.who}`,
    // The client connects to addresses that have no name.
    effect: (kind) => ({ kind, host: 'telegram.org' }),
    chatOf: (typed) => (typed === 'me' ? typed : telegramChatOf(typed)),
    send: (message) => workers.run(worker, 'send', { account, message }, alone),
    read: (reading) => workers.run(worker, 'read', { account, reading }, alone),
    chats: (limit) => workers.run(worker, 'chats', { account, limit }, alone),
  };
}

function parseSession(text: string): TelegramSession {
  try {
    return sessionSchema.parse(JSON.parse(text));
  } catch {
    throw new ToolError(
      `${telegramAccount.secret} is not one of Gezel's sessions. The user can run: gezel pair telegram`,
    );
  }
}
