import type { Agent } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type AuthProvider,
  type JSONRPCMessage,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type Transport,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { codeOf, messageOf, ToolError } from '../../../sdk/errors.js';
import type { Configuration } from '../../../sdk/settings.js';
import { shorten } from '../../../sdk/wording.js';
import { proxyAgentFor } from '../../host/net/proxy-agent.js';
import { patientFetch } from './patient-fetch.js';
import {
  ConnectionLost,
  type Fields,
  HttpFailure,
  NotDelivered,
  type SendOptions,
  type Wire,
  type WireListener,
} from './wire.js';

const goodbyeMs = 1000;
/** With these, not one byte of the request has reached the server. */
const neverConnected = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH)$|CERT|^ERR_TLS/;

export interface HttpAddress {
  readonly type: 'http' | 'sse';
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly certificate?: string;
  readonly authProvider?: AuthProvider;
  /** What the user can do about a 401, as a sentence. */
  readonly authAdvice: string;
}

/** Streamable HTTP, or the older HTTP+SSE, through the SDK's transports. Their failures become ours. */
export class HttpWire implements Wire {
  readonly kind: 'http' | 'sse';
  private readonly transport: StreamableHTTPClientTransport | SSEClientTransport;
  private listener?: WireListener;

  private constructor(
    private readonly address: HttpAddress,
    agent: Agent | undefined,
  ) {
    const { type, url, headers, certificate, authProvider } = address;
    const onExcess = (excess: string): Error => {
      const cause = `was disconnected for sending a message ${excess}`;
      this.end(cause);
      return new ConnectionLost(cause);
    };
    const options = { requestInit: { headers }, fetch: patientFetch({ certificate, agent, onExcess }), authProvider };
    this.kind = type;
    this.transport = new (type === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(url), options);
  }

  static async open(address: HttpAddress, configuration: Configuration, signal: AbortSignal): Promise<HttpWire> {
    const wire = new HttpWire(address, await proxyAgentFor(configuration, new URL(address.url)));
    try {
      await new Promise((resolve, reject) => {
        signal.addEventListener('abort', () => reject(signal.reason));
        wire.transport.start().then(resolve, reject);
      });
      return wire;
    } catch (error) {
      await wire.transport.close();
      throw wire.explain(error);
    }
  }

  listen(listener: WireListener): void {
    this.listener = listener;
    this.transport.onmessage = (message: JSONRPCMessage) => listener.message(message);
    this.transport.onerror = (error) => {
      // An HTTP+SSE session is its stream. The transport would open another, which nobody has initialized.
      if (error instanceof SseError) this.end('closed its event stream');
    };
  }

  async send(message: Fields, options?: SendOptions): Promise<void> {
    try {
      const transport: Transport = this.transport;
      await transport.send(message as JSONRPCMessage, options);
    } catch (error) {
      const answer = error instanceof SdkHttpError && !this.isSessionGone(error) && answerIn(error, message);
      if (answer) this.listener?.message(answer);
      else throw this.explain(error);
    }
  }

  useVersion(version: string): void {
    this.transport.setProtocolVersion(version);
  }

  async close(): Promise<void> {
    if (this.transport instanceof StreamableHTTPClientTransport)
      await Promise.race([this.transport.terminateSession().catch(() => {}), sleep(goodbyeMs, 0, { ref: false })]);
    await this.end('was disconnected');
  }

  private end(cause: string): Promise<void> {
    this.listener?.closed(cause);
    this.listener = undefined;
    return this.transport.close();
  }

  /** The protocol says 404. Servers that are built on the SDK's examples say 400. */
  private isSessionGone({ status, data }: SdkHttpError): boolean {
    const hasSession = this.transport instanceof StreamableHTTPClientTransport && this.transport.sessionId;
    return Boolean(hasSession) && (status === 404 || (status === 400 && /session/i.test(String(data.text))));
  }

  private explain(error: unknown): ToolError {
    if (error instanceof ToolError) return error;
    const { origin } = new URL(this.address.url);
    const status = error instanceof SdkHttpError ? error.status : error instanceof SseError ? error.code : undefined;
    if (error instanceof UnauthorizedError || status === 401)
      return new HttpFailure(401, `${origin} wants authorization (HTTP 401). ${this.address.authAdvice}`);
    if (error instanceof SdkHttpError && this.isSessionGone(error))
      return new NotDelivered(`${origin} no longer knows the session (HTTP ${status}).`);
    if (status !== undefined) {
      const detail = messageOf(error).replace(/^Error POSTing to endpoint: /, '');
      return new HttpFailure(status, `${origin} answered HTTP ${status}: ${shorten(detail.trim(), 300)}`);
    }
    const code = codeOf(error) ?? '';
    if (neverConnected.test(code)) return new NotDelivered(`${origin} cannot be reached (${code}).`);
    return new ConnectionLost(`the connection to ${origin} failed (${messageOf(error) || code})`);
  }
}

/** Some JSON-RPC errors come with an HTTP status of their own. */
function answerIn({ status, data }: SdkHttpError, request: Fields): Fields | undefined {
  try {
    const body = JSON.parse(String(data.text));
    return status !== 401 && body.error && body.id === request.id ? body : undefined;
  } catch {
    return undefined;
  }
}
