import { randomUUID } from 'node:crypto';
import { NodeStreamableHTTPServerTransport, toNodeHandler } from '@modelcontextprotocol/node';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { loopback } from '../../../support/loopback.js';
import { fullServer } from './full-server.mjs';

const bodyOf = (request) => (request.body ? JSON.parse(request.body) : undefined);

/** Streamable HTTP with sessions. `intercept` may answer a request itself, and then returns something truthy. */
export async function legacyHttpServer(intercept) {
  const build = fullServer('http-legacy');
  const sessions = new Map();
  const served = await loopback(async (request, response) => {
    if (intercept?.(request, response)) return;
    const id = request.headers['mcp-session-id'];
    if (id && !sessions.has(id)) return response.writeHead(404).end();
    const transport =
      sessions.get(id) ??
      new NodeStreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (fresh) => sessions.set(fresh, transport),
      });
    if (!id) await build().connect(transport);
    await transport.handleRequest(request, response, bodyOf(request));
  });
  const sent = (method) => served.requests.filter((request) => bodyOf(request)?.method === method);
  return { ...served, sessions, sent };
}

export function modernHttpServer() {
  const handler = createMcpHandler(
    fullServer('http-modern', () => handler.notify),
    { legacy: 'reject' },
  );
  return loopback((request, response) => toNodeHandler(handler)(request, response, bodyOf(request)));
}

/** HTTP+SSE, with its stream at `/sse`. */
export function sseServer() {
  const build = fullServer('sse');
  const sessions = new Map();
  return loopback(async (request, response) => {
    if (request.method === 'GET') {
      const transport = new SSEServerTransport('/messages', response);
      sessions.set(`/messages?sessionId=${transport.sessionId}`, transport);
      await build().connect(transport);
    } else if (sessions.has(request.url)) {
      await sessions.get(request.url).handlePostMessage(request, response, bodyOf(request));
    } else response.writeHead(405).end();
  });
}
