import { createParser } from 'eventsource-parser';
import { RawHttp } from './raw-http.js';

/** A session with an HTTP gateway that offers one tool. `sse` is for one that has only the older HTTP+SSE. */
export async function connect(url, { token, sse = false } = {}) {
  const http = new RawHttp(new URL(url).port);
  const waiting = new Map();
  let headers = 'content-type: application/json\r\naccept: application/json, text/event-stream\r\n';
  let path = new URL(url).pathname;
  let session = '';
  let lastId = 0;
  if (token) headers += `authorization: Bearer ${token}\r\n`;

  const deliver = (json) => {
    const message = JSON.parse(json);
    waiting.get(message.id)?.(message);
    waiting.delete(message.id);
  };
  const reader = (onError, onEndpoint) => (head) => {
    const status = Number(head.slice(9, 12));
    if (status > 202) onError(new Error(`${url} answered HTTP ${status}`));
    session ||= head.match(/^mcp-session-id: .*\r\n/im)?.[0] ?? '';
    if (/^content-type: text\/event-stream/im.test(head)) {
      const onEvent = ({ event, data }) => (event === 'endpoint' ? onEndpoint(data) : data && deliver(data));
      return { data: createParser({ onEvent }).feed };
    }
    const chunks = [];
    return { data: (chunk) => chunks.push(chunk), end: () => status === 200 && deliver(chunks.join('')) };
  };
  const post = (message, onError) => {
    const body = JSON.stringify({ jsonrpc: '2.0', ...message });
    http.request(`POST ${path}`, headers + session, body, reader(onError), onError);
  };
  const request = (method, params) =>
    new Promise((resolve, reject) => {
      const id = ++lastId;
      waiting.set(id, ({ result, error }) => (result ? resolve(result) : reject(new Error(error.message))));
      post({ id, method, params }, reject);
    });

  if (sse)
    path = await new Promise((resolve, reject) =>
      http.request(`GET ${path}`, headers, '', reader(reject, resolve), reject),
    );
  const clientInfo = { name: 'bench', version: '1' };
  const greeting = await request('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo });
  headers += `mcp-protocol-version: ${greeting.protocolVersion}\r\n`;
  post({ method: 'notifications/initialized' }, () => {});
  const { name } = (await request('tools/list', {})).tools.find((tool) => tool.name.endsWith('echo'));
  return {
    async call() {
      const { content } = await request('tools/call', { name, arguments: { text: 'hello' } });
      if (content[0].text !== 'hello') throw new Error(`${url} said: ${content[0].text}`);
    },
    close: () => http.close(),
  };
}
