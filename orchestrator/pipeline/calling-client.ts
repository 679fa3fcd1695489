export type Era = 'legacy' | 'modern';

/** An elicitation, a sampling request or a request for roots. */
export interface InputRequest {
  readonly method: string;
  readonly params?: Record<string, unknown>;
}

/** The MCP client behind a call, as far as another server that the call reaches may deal with it. */
export interface CallingClient {
  readonly era: Era;
  readonly capabilities: object;
  /** Another Gezel, which has mounted one of our toolsets. */
  readonly isGezel: boolean;
  /** The least severe log message that it has asked for. */
  readonly logLevel: string | undefined;
  /** Answers that came with the request, before anything was asked. */
  readonly inputResponses: unknown;
  /** How much longer it is known to wait, so that the call need not become a job yet. */
  readonly patienceMs: number;
  /** The answers come under the keys of the requests. */
  ask(requests: Readonly<Record<string, InputRequest>>, signal: AbortSignal): Promise<Record<string, unknown>>;
  log(message: Record<string, unknown>): void;
  /** Tells it that the other server has reported progress. */
  heardProgress(): void;
}

interface Nested {
  readonly request: { readonly client?: CallingClient; readonly parent?: Nested };
}

/** Of the call, or of the one that it is made for. */
export function clientOf({ request }: Nested): CallingClient | undefined {
  return request.client ?? (request.parent && clientOf(request.parent));
}
