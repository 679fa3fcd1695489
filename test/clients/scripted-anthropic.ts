import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/**
 * A stand-in for Anthropic's Messages API that plays an async generator. The generator yields `[tool, input]`, gets the
 * tool's result as the client passed it on, and returns the final answer.
 */
export async function scriptedAnthropic(scratch, script) {
  const model = { offered: [], failure: undefined };
  let calls = 0;

  async function nextBlock({ tools = [], messages }) {
    // Requests without tools are the client's own, such as for a title.
    if (tools.length === 0) return { type: 'text', text: 'ok' };
    model.offered = tools.map(({ name }) => name);
    const result = messages.flatMap(({ content }) => content).findLast(({ type }) => type === 'tool_result');
    const text = [result?.content ?? []].flat().map((block) => block.text ?? block);
    const { done, value } = await script.next(text.join('\n'));
    return done
      ? { type: 'text', text: value }
      : { type: 'tool_use', id: `toolu_${++calls}`, name: value[0], input: value[1] };
  }

  const server = createServer(async (request, response) => {
    if (new URL(request.url, 'http://localhost').pathname !== '/v1/messages') return response.writeHead(404).end();
    const block = await nextBlock(await json(request)).catch((error) => {
      model.failure = error;
      return { type: 'text', text: 'The script failed.' };
    });
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of eventsOf(block)) response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  scratch.defer(() => server.close().closeAllConnections());
  return Object.assign(model, { url: `http://127.0.0.1:${server.address().port}` });
}

function eventsOf(block) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [start, delta, stop_reason] =
    block.type === 'text'
      ? [{ type: 'text', text: '' }, { type: 'text_delta', text: block.text }, 'end_turn']
      : [{ ...block, input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }, 'tool_use'];
  const message = {
    id: `msg_${block.id ?? 'text'}`,
    type: 'message',
    role: 'assistant',
    model: 'scripted',
    content: [],
    usage,
  };
  return [
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block: start },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason }, usage },
    { type: 'message_stop' },
  ];
}
