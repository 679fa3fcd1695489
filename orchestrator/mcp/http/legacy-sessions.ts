import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { isJSONRPCRequest, type JSONRPCMessage, SUPPORTED_PROTOCOL_VERSIONS } from '@modelcontextprotocol/server';
import type { Endpoint } from '../endpoint.js';
import { isMessage } from '../line-transport.js';
import { isPlainCall } from '../plain-call.js';
import { HttpRefusal } from './refusal.js';
import { SessionTransport } from './session-transport.js';

const maxSessions = 256;
const longestSweepIntervalMs = 60_000;

interface Session {
  /** The credential and path that opened it. No other may use it. */
  readonly key: string;
  readonly transport: SessionTransport;
  lastUsed: number;
}

/** An admitted HTTP request. */
export interface Visit {
  /** Equal for requests with the same credential, role and path. */
  readonly key: string;
  readonly endpoint: Endpoint;
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  readonly body: unknown;
}

/** Clients before 2026-07-28 get a session, because without one a server cannot ask them anything. */
export class LegacySessions {
  /** Least recently used first. */
  private readonly sessions = new Map<string, Session>();
  private readonly sweeper: NodeJS.Timeout;

  constructor(idleMs: number) {
    const sweep = (): void => {
      for (const [id, { lastUsed }] of this.sessions) if (lastUsed < Date.now() - idleMs) this.end(id);
    };
    this.sweeper = setInterval(sweep, Math.min(idleMs / 2, longestSweepIntervalMs)).unref();
  }

  async handle(visit: Visit): Promise<void> {
    const { request, response, body } = visit;
    const { 'mcp-session-id': id, 'mcp-protocol-version': version } = request.headers;
    if (typeof version === 'string' && !SUPPORTED_PROTOCOL_VERSIONS.includes(version))
      throw new HttpRefusal(400, `MCP-Protocol-Version must be one of ${SUPPORTED_PROTOCOL_VERSIONS.join(', ')}.`);
    if (typeof id !== 'string') return this.open(visit);

    const transport = this.resume(id, visit.key);
    if (request.method === 'POST') return transport.post(messagesIn(body), response);
    if (request.method === 'GET') return transport.listen(response);
    if (request.method !== 'DELETE') throw new HttpRefusal(405, 'Use POST, GET or DELETE.');
    this.end(id);
    response.end();
  }

  close(): void {
    clearInterval(this.sweeper);
    for (const id of this.sessions.keys()) this.end(id);
  }

  private resume(id: string, key: string): SessionTransport {
    const session = this.sessions.get(id);
    if (session?.key !== key) throw new HttpRefusal(404, 'The session has ended. Initialize again.', -32001);
    session.lastUsed = Date.now();
    this.sessions.delete(id);
    this.sessions.set(id, session);
    return session.transport;
  }

  /** Anything but `initialize` is answered without a session. */
  private async open({ key, endpoint, request, response, body }: Visit): Promise<void> {
    if (request.method !== 'POST') throw new HttpRefusal(405, 'Without a session, only POST is served.');
    const messages = messagesIn(body);
    const initializes = messages.some((message) => 'method' in message && message.method === 'initialize');
    const id = initializes ? randomUUID() : undefined;
    const transport = await SessionTransport.open(endpoint, id);
    if (id === undefined) response.once('close', () => transport.close());
    else {
      const [oldest] = this.sessions.keys();
      if (oldest !== undefined && this.sessions.size >= maxSessions) this.end(oldest);
      this.sessions.set(id, { key, transport, lastUsed: Date.now() });
    }
    transport.post(messages, response);
  }

  private end(id: string): void {
    this.sessions.get(id)?.transport.close();
    this.sessions.delete(id);
  }
}

/** The SDK would drop a malformed request in silence, and its POST would never end. */
function messagesIn(body: unknown): JSONRPCMessage[] {
  const isWellFormed = (message: unknown): message is JSONRPCMessage =>
    isMessage(message) &&
    (!('method' in message && 'id' in message) || isPlainCall(message, 'legacy') || isJSONRPCRequest(message));
  const messages: unknown[] = Array.isArray(body) ? body : [body];
  if (messages.every(isWellFormed)) return messages;
  throw new HttpRefusal(400, 'Invalid request: this is not a JSON-RPC 2.0 message.', -32600);
}
