import { randomUUID } from 'node:crypto';
import { isInitializeRequest, WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/server';
import type { Endpoint } from '../endpoint.js';
import { createServer } from '../server.js';

const maxSessions = 256;
const longestSweepIntervalMs = 60_000;

interface Session {
  /** The credential and path that opened it. No other may use it. */
  readonly key: string;
  readonly transport: WebStandardStreamableHTTPServerTransport;
  lastUsed: number;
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

  async handle(key: string, endpoint: Endpoint, request: Request, parsedBody: unknown): Promise<Response> {
    const id = request.headers.get('mcp-session-id');
    if (id === null) return (await this.open(key, endpoint, parsedBody)).handleRequest(request, { parsedBody });

    const session = this.sessions.get(id);
    if (session?.key !== key) {
      const error = { code: -32001, message: 'The session has ended. Initialize again.' };
      return Response.json({ jsonrpc: '2.0', id: null, error }, { status: 404 });
    }
    session.lastUsed = Date.now();
    this.sessions.delete(id);
    this.sessions.set(id, session);
    return session.transport.handleRequest(request, { parsedBody });
  }

  close(): void {
    clearInterval(this.sweeper);
    for (const id of this.sessions.keys()) this.end(id);
  }

  /** Anything but `initialize` gets a transport without a session, which answers that one request. */
  private async open(
    key: string,
    endpoint: Endpoint,
    body: unknown,
  ): Promise<WebStandardStreamableHTTPServerTransport> {
    const transport: WebStandardStreamableHTTPServerTransport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: isInitializeRequest(body) ? randomUUID : undefined,
      onsessioninitialized: (id) => {
        const [oldest] = this.sessions.keys();
        if (oldest !== undefined && this.sessions.size >= maxSessions) this.end(oldest);
        this.sessions.set(id, { key, transport, lastUsed: Date.now() });
      },
      onsessionclosed: (id) => void this.sessions.delete(id),
    });
    await createServer(endpoint, 'legacy').connect(transport);
    return transport;
  }

  private end(id: string): void {
    this.sessions.get(id)?.transport.close();
    this.sessions.delete(id);
  }
}
