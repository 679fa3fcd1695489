import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import {
  type Context,
  maxFileBytes,
  type NetRequest,
  type NetResponse,
  shorten,
  ToolError,
} from '../../../sdk/authoring.js';
import { modelEffect, type ServerAddress } from './server-settings.js';

const maxAttempts = 3;
const longestWaitSeconds = 20;

export interface ServerRequest extends Pick<NetRequest, 'timeoutMs' | 'outlivesCall'> {
  /** With either, the request is a POST. */
  readonly json?: object;
  readonly form?: FormData;
}

/** What differs between the kinds of server. */
export interface Dialect {
  /** What to check when a route is missing. */
  readonly notFoundFix: string;
  authorization?(apiKey: string): string;
  /** The cause in a failure's JSON, where the usual fields do not hold it. */
  explain?(body: unknown): string | undefined;
}

export const openAiDialect: Dialect = {
  notFoundFix: 'The address usually ends in /v1, and the server must have that model.',
};

/** The client of a server from the user's settings. Any answer but a success is a `ToolError`. */
export class ModelServer {
  constructor(
    private readonly context: Context,
    readonly address: ServerAddress,
    private readonly dialect: Dialect,
  ) {}

  async json<Shape extends z.ZodType>(route: string, shape: Shape, request?: ServerRequest): Promise<z.output<Shape>> {
    const answer = shape.safeParse(parseJson(await this.bytes(route, request)));
    if (answer.success) return answer.data;
    const { baseUrl, setting, type } = this.address;
    throw new ToolError(
      `${baseUrl}${route} gave no ${type} answer. Check ${setting}.baseUrl. ${this.dialect.notFoundFix}`,
    );
  }

  /** Waits out a short rate limit. After a server's error only a GET is repeated, since a POST may have been charged. */
  async bytes(route: string, request: ServerRequest = {}): Promise<Buffer> {
    const { net, signal } = this.context;
    const prepared = await this.prepare(request);
    for (let attempt = 1; ; attempt++) {
      const response = await net.request(this.address.baseUrl + route, prepared);
      if (response.status < 300) return response.body;
      const isLimited = response.status === 429 && !response.body.includes('insufficient_quota');
      const mayRepeat = isLimited || (response.status >= 500 && prepared.method === 'GET');
      const waitSeconds = askedWaitSeconds(response) ?? attempt / 2;
      if (!mayRepeat || attempt === maxAttempts || waitSeconds > longestWaitSeconds) throw this.failure(response);
      await sleep(waitSeconds * 1000, undefined, { signal });
    }
  }

  private async prepare({ json, form, ...limits }: ServerRequest): Promise<NetRequest> {
    const { apiKey, baseUrl } = this.address;
    const content = form ? new Response(form) : json && Response.json(json);
    const authorization = apiKey && (this.dialect.authorization?.(apiKey) ?? `Bearer ${apiKey}`);
    return {
      ...limits,
      method: content ? 'POST' : 'GET',
      headers: { ...Object.fromEntries(content?.headers ?? []), ...(authorization && { authorization }) },
      body: content && new Uint8Array(await content.arrayBuffer()),
      maxBytes: maxFileBytes,
      redirects: 'manual',
      configuredOrigin: baseUrl,
      callsModel: modelEffect(this.address),
    };
  }

  private failure(response: NetResponse): ToolError {
    const { baseUrl, apiKey } = this.address;
    const body = parseJson(response.body);
    const cause = this.dialect.explain?.(body) ?? usualCause(body) ?? response.body.toString().replace(/<.*/s, '');
    const masked = apiKey && apiKey.length >= 8 ? cause.replaceAll(apiKey, '…') : cause;
    const detail = shorten(masked.replace(/\s+/g, ' ').trim().replace(/\.$/, ''), 600);
    return new ToolError(
      `${baseUrl} answered HTTP ${response.status}${detail && `: ${detail}`}. ${this.fixFor(response)}`.trimEnd(),
    );
  }

  private fixFor(response: NetResponse): string {
    const { status } = response;
    const { setting, apiKey } = this.address;
    const waitSeconds = askedWaitSeconds(response);
    if (status < 400) return `Redirects are not followed, so set ${setting}.baseUrl to the final address.`;
    if (status === 401 || status === 403) return `${apiKey ? 'Check' : 'Set'} ${setting}.apiKey.`;
    if (status === 404) return `Check ${setting}.baseUrl. ${this.dialect.notFoundFix}`;
    return waitSeconds === undefined ? '' : `Try again in ${Math.ceil(waitSeconds)} s.`;
  }
}

export function upload(bytes: Uint8Array, name: string, type: string): File {
  return new File([new Uint8Array(bytes)], name, { type });
}

function parseJson(body: Buffer): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    return undefined;
  }
}

/** OpenAI has `error.message`. Servers built on FastAPI have `detail`, and AUTOMATIC1111 adds `errors`. */
function usualCause(body: unknown): string | undefined {
  const fields = z.record(z.string(), z.unknown()).safeParse(body).data ?? {};
  const cause = fields.detail || fields.errors || fields.error;
  if (!cause || typeof cause === 'string') return cause ? String(cause) : undefined;
  return z.object({ message: z.string() }).safeParse(cause).data?.message ?? JSON.stringify(cause);
}

function askedWaitSeconds({ headers }: NetResponse): number | undefined {
  const { 'retry-after-ms': milliseconds, 'retry-after': after = '' } = headers;
  const spellings = [
    Number(milliseconds) / 1000,
    after ? Number(after) : Number.NaN,
    (Date.parse(after) - Date.now()) / 1000,
  ];
  const seconds = spellings.find(Number.isFinite);
  return seconds === undefined ? undefined : Math.max(0, seconds);
}
