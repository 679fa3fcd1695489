import { text as textOf } from 'node:stream/consumers';
import type { Answer } from '../net/configured-request.js';
import { eventOf, isWhole, parsed } from './stream-repair.js';

interface Block {
  type?: string;
  text?: string;
  thinking?: string;
  signature?: string;
  input?: unknown;
}

interface Message {
  content?: Block[];
  stop_reason?: string | null;
  usage?: object;
}

/** The answer to a streamed request, as Anthropic would have sent it. Some proxies ignore `stream`. */
export async function* asAnthropicStream(answer: Answer): AsyncIterable<Uint8Array> {
  if (!isWhole(answer)) return yield* answer.body;
  const reply = parsed<Message>(await textOf(answer.body));
  // An error is an event as it stands.
  const events = Array.isArray(reply?.content) ? eventsOf(reply) : [reply ?? {}];
  yield Buffer.from(events.map(eventOf).join(''));
}

function eventsOf({ content = [], stop_reason, usage: counted, ...message }: Message): object[] {
  const usage = { input_tokens: 0, output_tokens: 0, ...counted };
  return [
    { type: 'message_start', message: { ...message, usage } },
    ...content.flatMap((block, index) => [
      {
        type: 'content_block_start',
        index,
        content_block: { ...block, ...(block.input !== undefined && { input: {} }) },
      },
      ...deltasOf(block).map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason: stop_reason ?? 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}

function deltasOf({ type, text, thinking, signature = '', input = {} }: Block): object[] {
  if (type === 'text') return [{ type: 'text_delta', text }];
  if (type === 'tool_use') return [{ type: 'input_json_delta', partial_json: JSON.stringify(input) }];
  if (type !== 'thinking') return [];
  return [
    { type: 'thinking_delta', thinking },
    { type: 'signature_delta', signature },
  ];
}
