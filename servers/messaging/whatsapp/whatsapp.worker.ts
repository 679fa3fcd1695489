import { type BinaryNode, DisconnectReason, generateMessageIDV2, type WASocket } from 'baileys';
import { ToolError, type WorkerJob } from '../../../sdk/authoring.js';
import { type Message, type Outgoing, ownSender } from '../messenger.js';
import { withLease } from '../worker/lease.js';
import type { Device } from './account.js';
import { chatOfJid, jidOfChat } from './addresses.js';
import { Connection, Disconnected } from './worker/connection.js';
import { DeviceKeys } from './worker/device-keys.js';

const acknowledgeMs = 20_000;

/** Returns the account's phone number. */
export function pair(device: Device, job: WorkerJob): Promise<string> {
  return withKeys(device, job, async (keys) => {
    try {
      await Connection.use(device, keys, job, async () => {});
    } catch (error) {
      // WhatsApp ends the first connection once the code is scanned.
      if (!(error instanceof Disconnected) || error.status !== DisconnectReason.restartRequired) throw error;
    }
    await Connection.use(device, keys, job, (connection) => connection.awaitHistory());
    keys.forgetOtherPairings();
    return chatOfJid(keys.creds.me?.id ?? '');
  });
}

/** Stores what has arrived since the last connection. */
export function catchUp(device: Device, job: WorkerJob): Promise<void> {
  return whilePaired(device, job, async () => {});
}

export function send({ device, message }: { device: Device; message: Outgoing }, job: WorkerJob): Promise<Message> {
  return whilePaired(device, job, async ({ socket, log }) => {
    const jid = await recipientOf(socket, message.chat);
    job.signal.throwIfAborted();
    const id = generateMessageIDV2(socket.user?.id);
    // Sending ends once the bytes are written, so only the server's answer shows that it was taken.
    const answer = socket.waitForMessage<BinaryNode>(id, acknowledgeMs).catch(() => undefined);
    // A preview would fetch the link from this machine, past the address rules.
    await socket.sendMessage(jid, { text: message.text, linkPreview: null }, { messageId: id });
    const attributes = (await answer)?.attrs;
    if (!attributes)
      throw new ToolError('WhatsApp did not confirm the message. It may have gone out, so check before you repeat it.');
    if (attributes.error) throw new ToolError(`WhatsApp refused the message, with error ${attributes.error}.`);
    const sent = { chat: chatOfJid(jid), id, at: new Date().toISOString(), sender: ownSender, text: message.text };
    log().add([sent]);
    return sent;
  });
}

/** WhatsApp takes a message to a number that has no account, and drops it. */
async function recipientOf(socket: WASocket, chat: string): Promise<string> {
  if (!chat.startsWith('+')) return chat;
  const found = await socket.onWhatsApp(jidOfChat(chat));
  if (!found) throw new ToolError('WhatsApp did not answer. Nothing was sent; try again.');
  if (!found[0]?.exists) throw new ToolError(`${chat} is not on WhatsApp. Check its country code.`, 'not-found');
  return found[0].jid;
}

function whilePaired<Result>(
  device: Device,
  job: WorkerJob,
  work: (connection: Connection) => Promise<Result>,
): Promise<Result> {
  return withKeys(device, job, (keys) => {
    if (!keys.creds.me) throw new ToolError("This home lacks the device's keys. The user can run: gezel pair whatsapp");
    return Connection.use(device, keys, job, work);
  });
}

/** A second connection would end the first, and the two would overwrite each other's keys. */
function withKeys<Result>(
  device: Device,
  job: WorkerJob,
  work: (keys: DeviceKeys) => Promise<Result>,
): Promise<Result> {
  // The library's own background queries fail when its socket closes, which must not cost the result.
  process.on('unhandledRejection', () => {});
  const database = job.openRecords(device.records);
  return withLease(database, 'whatsapp', job.signal, () => work(new DeviceKeys(database, device.key)));
}
