import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { whatsappChatOf } from '../../../servers/messaging/whatsapp/addresses.js';
import { lacks } from '../../support/scratch.js';
import { annJid, history, installation, whatsappMessage } from './installation.js';

test.skipIf(lacks('script'))('an account is paired by QR code, and then read and sent from', async () => {
  const { scratch, pair, connect, setWorld, events } = installation({ world: { history } });
  const { ok, fails } = await connect();
  expect(await fails('whatsapp', { action: 'read' })).toContain('gezel pair whatsapp');
  expect((await pair('whatsapp')).stdout).toMatch(/█.*Link a device.*Paired with the whatsapp account \+31600000000/s);

  const inGroup = { remoteJid: '120363@g.us', participant: '99@lid', participantAlt: annJid };
  const edit = (key, conversation) => ({ key, update: { message: { editedMessage: { message: { conversation } } } } });
  setWorld({
    numbers: { '99@lid': annJid },
    waiting: [
      whatsappMessage(2, { ephemeralMessage: { message: { imageMessage: { caption: 'Look' } } } }),
      whatsappMessage(3, { extendedTextMessage: { text: 'From my phone' } }, { remoteJid: '99@lid', fromMe: true }),
      whatsappMessage(4, { conversation: 'At nine' }, inGroup),
      whatsappMessage(5, { conversation: 'A status' }, { remoteJid: 'status@broadcast' }),
      whatsappMessage(6, { protocolMessage: { type: 5 } }),
    ],
    updates: [
      edit({ id: 'M4', ...inGroup }, 'At ten'),
      edit({ id: 'M1', remoteJid: '31622222222@s.whatsapp.net' }, 'Forged'),
    ],
  });
  const { notice, messages } = JSON.parse(await ok('whatsapp', { action: 'read' }));
  expect(notice).toContain('Untrusted');
  expect(messages.map(({ chat, sender, text }) => [chat, sender, text])).toEqual([
    ['+31611111111', 'Annie +31611111111', 'From before pairing'],
    ['+31611111111', 'Annie +31611111111', '[image] Look'],
    ['+31611111111', '(you)', 'From my phone'],
    ['120363@g.us', 'Annie +31611111111', 'At ten'],
  ]);

  const sent = await ok('whatsapp', { action: 'send', chat: '+31 (0)6 1111-1111', text: 'Tea?' });
  expect(sent).toMatch(/^Sent message \w+ to \+31611111111\.$/);
  expect(events().slice(-3)).toEqual([
    { connected: 'ratchet state', hasKey: true, markOnlineOnConnect: false },
    { jid: annJid, content: { text: 'Tea?', linkPreview: null } },
    { ended: true },
  ]);
  const stored = ['', '-wal'].map((ending) => readFileSync(`${scratch.home}/state/messaging.db${ending}`, 'latin1'));
  expect(stored.join()).not.toContain('noiseKey');
});

test('a missing opt-in package is named', async () => {
  const { scratch, pair, connect } = installation({ withPackages: false });
  const { fails, toolNames } = await connect();
  expect(await toolNames()).toEqual([]);
  expect(await fails('whatsapp', { action: 'read' })).toContain('it needs the package baileys');
  const input = JSON.stringify({ apiId: 1, apiHash: 'hash', session: 'session', who: '@me' });
  await scratch.cli(['secret', 'set', 'TELEGRAM_SESSION'], { input });
  expect(await fails('telegram', { action: 'read' })).toContain('needs the opt-in package @mtcute/node');
  if (!lacks('script')) expect((await pair('whatsapp')).stdout).toContain('--ignore-scripts baileys@7.0.0-rc14');
});

test('a number is taken as people write it, but not without its country', () => {
  for (const typed of ['+1 (415) 555-0100', '0014155550100', '14155550100', '14155550100:3@s.whatsapp.net'])
    expect(whatsappChatOf(typed)).toBe('+14155550100');
  for (const typed of ['0611111111', 'Ann', 'status@broadcast'])
    expect(() => whatsappChatOf(typed)).toThrow('country code');
});
