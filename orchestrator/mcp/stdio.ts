import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/server';
import type { Endpoint } from './endpoint.js';
import { LineTransport } from './line-transport.js';
import { Opening } from './opening.js';

/** How long a client that lists no tools goes without notifications. */
const longestOpeningMs = 1000;
/** Marks the requests that the SDK is shown after they have been answered. */
const answeredPrefix = 'gezel-answered-';

/** Resolves when the client has gone. */
export function serveOnStdio(endpoint: Endpoint): Promise<void> {
  const client = new StdioClient(endpoint, new LineTransport(process.stdin, process.stdout));
  return client.serve();
}

/** Answers a client's opening itself, and then hands the conversation to the SDK, from its first message on. */
class StdioClient {
  private readonly opening: Opening;
  private readonly answered: JSONRPCMessage[] = [];
  /** The SDK's end of the conversation. */
  private readonly session: Transport = {
    start: async () => {},
    close: () => this.wire.close(),
    send: async (message) => {
      const isRepeat = 'id' in message && typeof message.id === 'string' && message.id.startsWith(answeredPrefix);
      if (!isRepeat) this.wire.send(message);
    },
  };
  /** Until the SDK has taken over, messages wait here for those before them. */
  private queue?: Promise<void> = Promise.resolve();

  constructor(
    private readonly endpoint: Endpoint,
    private readonly wire: LineTransport,
  ) {
    this.opening = new Opening(endpoint);
  }

  async serve(): Promise<void> {
    const { wire, session } = this;
    wire.onmessage = (message) => (this.queue ? this.enqueue(() => this.open(message)) : session.onmessage?.(message));
    setTimeout(() => this.enqueue(() => this.handOver()), longestOpeningMs).unref();
    await new Promise<void>((resolve) => {
      wire.onclose = resolve;
      wire.start();
    });
    // Requests that arrived together with the end of the input get their turn first.
    await this.queue;
    await new Promise(setImmediate);
    await this.endpoint.services.pipeline.drain();
    session.onclose?.();
  }

  private enqueue(work: () => Promise<void>): void {
    const queue = this.queue?.then(work).then(() => {
      if (this.queue === queue && this.session.onmessage) this.queue = undefined;
    });
    this.queue = queue;
  }

  private async open(message: JSONRPCMessage): Promise<void> {
    // The SDK meets the same failure, and knows how to report it.
    const result = this.session.onmessage ? undefined : await this.opening.resultOf(message).catch(() => undefined);
    if (!result) {
      await this.handOver();
      this.session.onmessage?.(message);
      return;
    }
    if ('id' in message) this.wire.send({ result, jsonrpc: '2.0', id: message.id });
    // A modern client's list tells the SDK its era, which another has settled by then.
    if (!('tools' in result) || this.opening.era === 'modern')
      this.answered.push('id' in message ? { ...message, id: answeredPrefix + this.answered.length } : message);
    if ('tools' in result) await this.handOver();
  }

  private async handOver(): Promise<void> {
    const { session } = this;
    if (this.session.onmessage) return;
    (await import('./stdio-session.js')).startSession(this.endpoint, session);
    for (const message of this.answered) session.onmessage?.(message);
  }
}
