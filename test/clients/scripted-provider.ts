import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { wireFormats } from './wire-formats.js';

/**
 * A stand-in for every client's model. `play` gives it an async generator, which yields `[tool, args]` and gets the
 * result as the client passed it on. A text that it yields or returns ends the client's turn.
 */
export async function scriptedProvider(scratch) {
  let script = [].values();
  let replies = 0;
  const model = {
    /** The tools and the whole text of the latest request. */
    offered: [],
    request: '',
    failure: undefined,
    play(session) {
      script = session();
    },
  };

  async function replyTo(body, { tools, result }) {
    // Requests without tools are the client's own, such as for a title.
    if (tools.length === 0) return { text: 'ok' };
    Object.assign(model, { offered: tools, request: body });
    try {
      const { value = 'Out of script.' } = await script.next(result);
      return typeof value === 'string' ? { text: value } : { tool: value[0], args: value[1] };
    } catch (error) {
      model.failure = error;
      return { text: `The script failed: ${error.message}` };
    }
  }

  const server = createServer(async (request, response) => {
    const format = wireFormats.find(({ path }) => path.test(request.url.split('?')[0]));
    if (!format || request.method !== 'POST') return response.writeHead(404).end();
    const body = await text(request);
    const reply = await replyTo(body, format.read(JSON.parse(body)));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of format.write({ ...reply, id: `call_${++replies}` }))
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  scratch.defer(() => server.close().closeAllConnections());
  return Object.assign(model, { url: `http://127.0.0.1:${server.address().port}` });
}
