import type { ServerResponse } from 'node:http';

/** A request that is turned away before it reaches MCP. */
export class HttpRefusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly code = -32000,
    private readonly headers: Readonly<Record<string, string>> = {},
  ) {
    super(message);
  }

  sendTo(response: ServerResponse): void {
    response.writeHead(this.status, {
      ...this.headers,
      'content-type': 'application/json',
      // The body may be unread, and may be huge.
      connection: 'close',
      ...(this.status === 401 ? { 'www-authenticate': 'Bearer realm="gezel"' } : {}),
    });
    response.end(JSON.stringify({ jsonrpc: '2.0', id: null, error: { code: this.code, message: this.message } }));
  }
}
