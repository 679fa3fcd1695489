import { makeEventBuffer } from 'REAL';
import { EventEmitter } from 'node:events';
import { change, note, world } from './world.mjs';

export * from 'REAL';

const me = { id: '31600000000:7@s.whatsapp.net' };
const silent = { trace() {}, debug() {}, info() {}, warn() {} };

/** Stands in for the socket alone, since WhatsApp's handshake is signed with its own key. */
export function makeWASocket({ auth, markOnlineOnConnect }) {
  const ev = makeEventBuffer(silent);
  const close = (statusCode) =>
    ev.emit('connection.update', {
      connection: 'close',
      lastDisconnect: { error: Object.assign(new Error('Connection Failure'), { output: { statusCode } }) },
    });
  const acknowledgements = new EventEmitter();

  setTimeout(async () => {
    const { waiting = [], failure, history, updates = [] } = world();
    if (failure) return close(failure);
    if (!auth.creds.me) {
      ev.emit('connection.update', { qr: 'code-to-scan' });
      await auth.keys.set({ session: { ann: Buffer.from('ratchet state') } });
      ev.emit('creds.update', { me });
      return close(515);
    }
    const { ann } = await auth.keys.get('session', ['ann']);
    note({ connected: String(ann), hasKey: Buffer.isBuffer(auth.creds.noiseKey.private), markOnlineOnConnect });
    ev.emit('connection.update', { connection: 'open', receivedPendingNotifications: true });
    if (history) ev.emit('messaging-history.set', history);
    change({ waiting: [], updates: [], history: undefined });
    setTimeout(() => {
      ev.emit('messages.upsert', { type: 'append', messages: waiting });
      ev.emit('messages.update', updates);
    }, 50);
  });

  return {
    ev,
    ws: new EventEmitter(),
    user: me,
    signalRepository: { lidMapping: { getPNForLID: async (lid) => world().numbers?.[lid] ?? null } },
    onWhatsApp: async (jid) => (jid.startsWith('316') ? [{ jid, exists: true }] : []),
    waitForMessage: (id) => new Promise((resolve) => acknowledgements.once(id, resolve)),
    async sendMessage(jid, content, { messageId: id }) {
      note({ jid, content });
      const own = { key: { id, remoteJid: jid, fromMe: true }, status: 1, message: { conversation: content.text } };
      ev.emit('messages.upsert', { type: 'append', messages: [own] });
      acknowledgements.emit(id, { tag: 'ack', attrs: { id, error: world().refusal } });
    },
    end: async () => note({ ended: true }),
  };
}
