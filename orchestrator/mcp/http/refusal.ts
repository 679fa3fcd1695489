import type { ServerResponse } from 'node:http';
import { finished } from 'node:stream';

/** A client that is still sending would see a broken connection, and not the refusal, if that closed at once. */
const lingerMs = 2000;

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
    const body = JSON.stringify({ jsonrpc: '2.0', id: null, error: { code: this.code, message: this.message } });
    response.writeHead(this.status, {
      ...this.headers,
      'content-type': 'application/json',
      'content-length': Buffer.byteLength(body),
      // The request's body may be unread, and may be huge.
      connection: 'close',
      ...(this.status === 401 ? { 'www-authenticate': 'Bearer realm="gezel"' } : {}),
    });
    response.write(body);
    const end = (): void => {
      clearTimeout(timer);
      response.end();
    };
    const timer = setTimeout(end, lingerMs).unref();
    finished(response.req.resume(), end);
  }
}
