import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Conversation } from '../../../orchestrator/agent/conversation.js';
import { SentHistory } from '../../../orchestrator/agent/model/sent-history.js';
import { scratchWithModel } from '../../support/agents.js';
import { holds } from '../../support/property.js';
import { call } from '../../support/scripted-model.js';

const dot = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const files = { 'dot.png': Buffer.from(dot, 'base64') };
const look = call('read_image_as_base64', { path: 'dot.png' });

test.each([
  ['anthropic', {}, [1, 2, 3]],
  ['openai-compatible', { vision: 'local/chat' }, [1, 2, 3]],
  ['openai-compatible', {}, []],
])('a picture reaches a model of %s with %o in the turns %o', async (type, more, expected) => {
  const script = ({ turn }) => (turn === 0 ? look : turn < 6 ? call('stat', { path: `file${turn}` }) : 'Seen.');
  const settings = { models: { default: 'local/chat', ...more } };
  const { scratch, requests } = await scratchWithModel(script, { type, files, settings });
  expect((await scratch.cli(['run', 'Look'])).stdout).toBe('Seen.\n');
  expect(requests.filter(({ body }) => body.includes(dot)).map(({ turn }) => turn)).toEqual(expected);
  const { messages, body } = requests.at(-1);
  expect(messages.map(({ role }) => role).join(' ')).toBe(`user${' assistant tool'.repeat(6)}`);
  expect(body.split('cache_control').length - 1).toBe(type === 'anthropic' ? 2 : 0);
});

test('a model that refuses the picture is asked again without it', async () => {
  const script = ({ turn, body }) => (body.includes(dot) ? { status: 400 } : turn === 0 ? look : 'Blind.');
  const { scratch } = await scratchWithModel(script, { type: 'anthropic', files });
  expect((await scratch.cli(['run', 'Look'])).stdout).toBe('Blind.\n');
});

test('a request that reuses what was sent holds every tool and the whole conversation, through summaries and rewinds', () => {
  const offered = [{ name: 'stat' }, { name: 'read_file' }];
  const bodyOf = (steps, tools) => ({
    model: 'm',
    tools,
    messages: [{ role: 'system' }, ...steps.map(({ kind, seq }) => ({ role: kind, content: `é${seq}` }))],
  });
  const kinds = fc.constantFrom('assistant', 'assistant', 'assistant', 'result', 'result', 'user', 'summary', 'rewind');
  holds(
    fc.property(fc.array(fc.tuple(kinds, fc.nat(9)), { size: 'medium' }), (events) => {
      const [conversation, history] = [new Conversation([{ kind: 'user', seq: -99 }]), new SentHistory()];
      for (const [seq, [kind, back]] of events.entries()) {
        conversation.add({ kind, seq, to: seq - back, keepFrom: seq - back });
        const { steps, tools, complete } = history.requestFor(conversation.shown, offered);
        expect(JSON.parse(complete(JSON.stringify(bodyOf(steps, tools))))).toEqual(bodyOf(conversation.shown, offered));
      }
    }),
    100,
  );
});
