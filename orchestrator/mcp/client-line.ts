import { randomUUID } from 'node:crypto';
import { redactCredentials } from '../../policy/redaction.js';
import { ToolError } from '../../sdk/errors.js';
import type { CallResult } from '../pipeline/call.js';
import type { CallingClient, Era, InputRequest } from '../pipeline/calling-client.js';
import type { RunningCall } from '../pipeline/pipeline.js';
import type { Services } from '../pipeline/services.js';
import type { Exchange } from './exchange.js';
import { isBelow } from './log-levels.js';
import { gatewayClientName, RpcError, rpcCodes } from './upstreams/wire.js';

export const answerTimeoutMs = 10 * 60_000;
/** After each sign of progress that it gets, a client waits at least this long. */
const patienceAfterProgressMs = 30_000;
/** Codex gives up at 300 s, whatever it hears. */
const longestRequestMs = 240_000;

type Requests = Readonly<Record<string, InputRequest>>;

interface Question {
  readonly requests: Requests;
  answer(responses: Record<string, unknown>): void;
}

/**
 * A call's line to its client. A legacy client is asked in the middle of its request. A modern one gets the questions
 * as the result, and its next request is attached to the same call, which has waited meanwhile.
 */
export class ClientLine implements CallingClient {
  /** For a modern client, oldest first. */
  readonly questions: Question[] = [];
  private onQuestion?: () => void;
  private isAttended = true;
  private openRequests = 0;
  private attachedAt = 0;
  private progressAt?: number;

  constructor(
    private readonly services: Services,
    private exchange: Exchange,
    readonly inputResponses: unknown,
  ) {}

  get era(): Era {
    return this.exchange.era;
  }

  get capabilities(): object {
    return this.exchange.capabilities;
  }

  get isGezel(): boolean {
    return this.exchange.clientName === gatewayClientName;
  }

  get logLevel(): string | undefined {
    return this.exchange.logLevel;
  }

  get patienceMs(): number {
    if (!this.onQuestion) return 0;
    if (this.openRequests > 0) return 1000;
    if (this.progressAt === undefined) return 0;
    return Math.min(this.progressAt + patienceAfterProgressMs, this.attachedAt + longestRequestMs) - performance.now();
  }

  /** The call's result, its status once it has become a job, or undefined when a modern client has to be asked. */
  attend(running: RunningCall, exchange: Exchange, jobAfterMs: number): Promise<CallResult | undefined> {
    const { cancellation } = exchange;
    const cancel = (): void => running.call.abort(new ToolError('Cancelled by the client.'));
    this.exchange = exchange;
    this.attachedAt = performance.now();
    this.isAttended = true;
    if (cancellation.isCancelled) cancel();
    cancellation.listener = cancel;
    return new Promise((resolve) => {
      const leave = (result?: CallResult): void => {
        if (this.onQuestion !== leave) return;
        this.onQuestion = undefined;
        this.isAttended = result === undefined;
        cancellation.listener = undefined;
        resolve(result);
      };
      this.onQuestion = leave;
      if (this.questions.length > 0) leave();
      else this.services.jobs.follow(running, jobAfterMs).then(leave);
    });
  }

  async ask(given: Requests, signal: AbortSignal): Promise<Record<string, unknown>> {
    signal.throwIfAborted();
    const requests = this.redacted(given);
    for (const request of Object.values(requests)) this.requireCapability(request);
    if (!this.isAttended) throw new ToolError('The client cannot be asked, because this call has become a job.');
    return this.era === 'modern' ? this.askInResult(requests, signal) : this.askAtOnce(requests, signal);
  }

  log(message: Record<string, unknown>): void {
    // A modern client gets no log unless its request names a level.
    const threshold = this.logLevel ?? (this.era === 'legacy' ? 'debug' : undefined);
    if (!this.onQuestion || threshold === undefined || isBelow(message.level, threshold)) return;
    const { level, logger, data } = this.redacted(message);
    const notification = { method: 'notifications/message', params: { level, logger, data } };
    this.exchange.context.mcpReq.notify(notification).catch(() => {});
  }

  heardProgress(): void {
    if (this.exchange.context.mcpReq._meta?.progressToken !== undefined) this.progressAt = performance.now();
  }

  private askInResult(requests: Requests, signal: AbortSignal): Promise<Record<string, unknown>> {
    return new Promise((answer, reject) => {
      const question = { requests, answer };
      const withdraw = (): void => {
        if (this.questions.includes(question)) this.questions.splice(this.questions.indexOf(question), 1);
        reject(signal.reason);
      };
      signal.addEventListener('abort', withdraw, { once: true });
      this.questions.push(question);
      this.onQuestion?.();
    });
  }

  private async askAtOnce(requests: Requests, signal: AbortSignal): Promise<Record<string, unknown>> {
    const askOne = async ([key, { method, params }]: [string, InputRequest]): Promise<[string, unknown]> => {
      const sent = params?.mode === 'url' ? { elicitationId: randomUUID(), ...params } : params;
      const request = { method: method as 'elicitation/create', params: sent };
      return [key, await this.exchange.context.mcpReq.send(request, { signal, timeout: answerTimeoutMs })];
    };
    this.openRequests++;
    try {
      return Object.fromEntries(await Promise.all(Object.entries(requests).map(askOne)));
    } finally {
      this.openRequests--;
    }
  }

  private requireCapability({ method, params }: InputRequest): void {
    const { capabilities, canShowForms } = this.exchange;
    const isUrl = params?.mode === 'url';
    const needs: Record<string, [isMet: unknown, capability: object]> = {
      'elicitation/create': isUrl
        ? [capabilities.elicitation?.url, { elicitation: { url: {} } }]
        : [canShowForms, { elicitation: { form: {} } }],
      'sampling/createMessage': [capabilities.sampling, { sampling: {} }],
      'roots/list': [capabilities.roots, { roots: {} }],
    };
    const [isMet, requiredCapabilities] = Object.hasOwn(needs, method) ? (needs[method] ?? []) : [];
    if (isMet) return;
    const message = `The server needs ${method}, which this client does not support.`;
    throw new RpcError({ code: rpcCodes.missingCapability, message, data: { requiredCapabilities } });
  }

  private redacted<Value>(value: Value): Value {
    return redactValue(value, this.services.credentials);
  }
}

/** A copy in which every text has its credentials masked. */
export function redactValue<Value>(value: Value, credentials: ReadonlySet<string>): Value {
  return JSON.parse(JSON.stringify(value), (_key, field: unknown) =>
    typeof field === 'string' ? redactCredentials(field, credentials) : field,
  );
}
