import * as http from 'node:http';
import { createParser } from 'eventsource-parser';

/** A session with an HTTP gateway that offers one tool. `sse` is for one that has only the older HTTP+SSE. */
export async function connect(url, { headers: ownHeaders, sse = false } = {}) {
  // An idle connection is dropped before a peer drops it, at 5 s, under a request that is on its way.
  const agent = new http.Agent({ keepAlive: true, timeout: 2000 });
  const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream', ...ownHeaders };
  const waiting = new Map();
  let target = new URL(url);
  let lastId = 0;

  const deliver = (json) => {
    const message = JSON.parse(json);
    waiting.get(message.id)?.(message);
    waiting.delete(message.id);
  };
  const read = (response, onEndpoint) => {
    response.setEncoding('utf8');
    if (response.headers['content-type']?.startsWith('text/event-stream')) {
      const onEvent = ({ event, data }) => (event === 'endpoint' ? onEndpoint(data) : data && deliver(data));
      response.on('data', createParser({ onEvent }).feed);
      return;
    }
    let body = '';
    response.on('data', (chunk) => {
      body += chunk;
    });
    response.on('end', () => response.statusCode === 200 && deliver(body));
  };
  const post = (message, onError) => {
    const outgoing = http.request(target, { method: 'POST', agent, headers }, (response) => {
      if (response.headers['mcp-session-id']) headers['mcp-session-id'] = response.headers['mcp-session-id'];
      if (response.statusCode > 202) onError(new Error(`${url} answered HTTP ${response.statusCode}`));
      read(response);
    });
    outgoing.on('error', onError).end(JSON.stringify({ jsonrpc: '2.0', ...message }));
  };
  const request = (method, params) =>
    new Promise((resolve, reject) => {
      const id = ++lastId;
      waiting.set(id, ({ result, error }) => (result ? resolve(result) : reject(new Error(error.message))));
      post({ id, method, params }, reject);
    });

  if (sse) {
    const path = await new Promise((resolve, reject) => {
      const onResponse = (response) => read(response.on('end', reject), resolve);
      http.get(url, { agent, headers }, onResponse).on('error', reject);
    });
    target = new URL(path, url);
  }
  const clientInfo = { name: 'bench', version: '1' };
  const greeting = await request('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo });
  headers['mcp-protocol-version'] = greeting.protocolVersion;
  post({ method: 'notifications/initialized' }, () => {});
  const { name } = (await request('tools/list', {})).tools.find((tool) => tool.name.endsWith('echo'));
  return {
    async call() {
      const { content } = await request('tools/call', { name, arguments: { text: 'hello' } });
      if (content[0].text !== 'hello') throw new Error(`${url} said: ${content[0].text}`);
    },
    close: () => agent.destroy(),
  };
}
