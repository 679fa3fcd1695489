import { expect, test } from 'vitest';
import { connect, gatewayWith } from '../../support/gateway.js';
import { jsonService, Reply } from '../../support/json-service.js';

const token = '123456:stand-in-token_0123456789';
const env = { TELEGRAM_BOT_TOKEN: token };
const ann = { id: 42, first_name: 'Ann', username: 'Ann_tea' };
const allowed = ['--allow', 'network,send'];
const send = { action: 'send', chat: 42, text: 'Tea?' };
const refusal = (status, description, parameters) =>
  new Reply(status, { ok: false, error_code: status, description, parameters });

async function botGateway({ args = allowed, limits, ...options } = {}) {
  const [updates, sent] = [[], []];
  const api = await jsonService({
    [`GET /bot${token}/getUpdates`]: ({ query }) => {
      while (updates[0]?.update_id < query.offset) updates.shift();
      return { ok: true, result: updates.slice(0, 100) };
    },
    [`POST /bot${token}/sendMessage`]: ({ json }) => {
      const id = 1000 + sent.push(json);
      return {
        ok: true,
        result: { message_id: id, date: 1_700_000_000 + id, chat: ann, from: { id: 123456 }, text: json.text },
      };
    },
  });
  const settings = { limits, messaging: { telegram: { baseUrl: api.url } } };
  return Object.assign(await gatewayWith({}, { args, settings, env, ...options }), { api, updates, sent });
}

const update = (id, fields, kind = 'message') => ({
  update_id: id,
  [kind]: { message_id: id, date: 1_700_000_000 + id, chat: ann, from: ann, ...fields },
});

test('messages are fetched page by page, and stay readable after Telegram has forgotten them', async () => {
  const { ok, fails, updates, scratch } = await botGateway();
  const json = async (args) => JSON.parse(await ok('telegram', args));
  expect(await json({ action: 'read' })).toMatchObject({ messages: [], hasMore: false });
  updates.push(
    ...Array.from({ length: 120 }, (_, index) => update(index + 1, { text: `Message ${index + 1}` })),
    update(121, { message_id: 120, date: 1_700_000_120, text: 'Edited' }, 'edited_message'),
    update(122, { chat: { id: -100, title: 'News' }, from: undefined, photo: [], caption: 'Look' }, 'channel_post'),
    { update_id: 123, my_chat_member: {} },
  );
  expect(await json({ action: 'read', limit: 2 })).toEqual({
    notice: expect.stringContaining('Untrusted'),
    messages: [
      { chat: '42', id: '120', at: '2023-11-14T22:15:20.000Z', sender: 'Ann @Ann_tea', text: 'Edited' },
      { chat: '-100', id: '122', at: '2023-11-14T22:15:22.000Z', sender: 'News -100', text: '[photo] Look' },
    ],
    hasMore: true,
  });
  expect(updates).toEqual([]);
  expect((await json({ action: 'chats' })).chats.map(({ name }) => name)).toEqual(['News', 'Ann']);

  const later = await connect(scratch, allowed, { env });
  const oldest = JSON.parse(await later.ok('telegram', { action: 'read', chat: '@ann_TEA', before: 3 }));
  expect(oldest).toMatchObject({ messages: [{ text: 'Message 1' }, { text: 'Message 2' }], hasMore: false });
  expect(await fails('telegram', { action: 'read', chat: 42, before: 999 })).toContain('no message 999');
});

test('sending asks with the recipient and the text, which goes out as plain text', async () => {
  const answer = () => ({ action: 'accept', content: { decision: 'once' } });
  const { ok, fails, updates, sent, questions } = await botGateway({ args: [], policy: { level: 'free' }, answer });
  updates.push(update(1, { text: 'Hello' }));
  await ok('telegram', { action: 'chats' });
  const text = '<b>Tea</b> at *9*?';
  expect(await ok('telegram', { action: 'send', to: '@ann_tea', message: text, replyTo: 1 })).toBe(
    'Sent message 1001 to 42.',
  );
  expect(sent).toEqual([{ chat_id: '42', text, reply_parameters: { message_id: 1 } }]);
  expect(JSON.parse(await ok('telegram', { action: 'read' })).messages.at(-1)).toMatchObject({ sender: '(you)', text });

  expect(await fails('telegram', { action: 'send', chat: 42 })).toContain('needs a chat and a text');
  expect(await fails('telegram', { ...send, chat: 'Ann' })).toContain('is no Telegram chat');
  expect(await fails('telegram', { ...send, text: `Use ${token}` })).toContain('holds a secret');
  expect(questions.map(({ message }) => message)).toEqual([
    expect.stringContaining(`Send from the Telegram bot 123456 to @ann_tea, "Ann", in reply to message 1:\n\n${text}`),
  ]);
});

test('five messages a minute go out, however many processes send', async () => {
  const first = await botGateway();
  const second = await connect(first.scratch, allowed, { env });
  const results = await Promise.all(
    [1, 2, 3, 4].flatMap((chat) => [first, second].map(({ call }) => call('telegram', { ...send, chat }))),
  );
  expect(first.sent).toHaveLength(5);
  expect(results.filter(({ isError }) => isError).map(({ text }) => text)).toEqual(
    Array(3).fill(expect.stringMatching(/5 messages a minute on telegram .* try again in \d+ s/)),
  );
  await first.ok('telegram', { action: 'read' });
});

test("Telegram's failures name the fix, and a message is never sent twice", async () => {
  const { ok, fails, api, sent } = await botGateway({ limits: { messagesPerMinute: 10 } });
  api.faults.push(refusal(429, 'Too Many Requests', { retry_after: 0 }));
  await ok('telegram', send);
  for (const [fault, said] of [
    [refusal(429, 'Too Many Requests', { retry_after: 35 }), 'try again in 35 s'],
    [refusal(400, 'Bad Request: chat not found'), 'only to people who wrote to it'],
    [refusal(403, 'Forbidden: bot was blocked by the user'), 'bot was blocked'],
    [refusal(401, 'Unauthorized'), 'gezel secret set TELEGRAM_BOT_TOKEN'],
    [refusal(502, 'Bad Gateway'), 'may have gone through'],
  ]) {
    api.faults.push(fault);
    expect(await fails('telegram', send)).toContain(said);
  }
  expect(sent).toHaveLength(1);
  api.faults.push(refusal(409, "Conflict: can't use getUpdates method while webhook is active"));
  expect(await fails('telegram', { action: 'read' })).toContain('Another program takes');
  api.server.removeAllListeners('request').on('request', ({ socket }) => socket.destroy());
  expect(await fails('telegram', send)).toContain('may have gone through');
});
