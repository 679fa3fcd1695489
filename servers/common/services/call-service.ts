import { setTimeout as sleep } from 'node:timers/promises';
import type * as z from 'zod';
import type { Context, NetRequest } from '../../../sdk/authoring.js';
import { explainFailure, failureOf, notTheService, withDoubt } from './failures.js';
import { baseUrlOf, type Service } from './service.js';

const maxAttempts = 3;
const longestWaitSeconds = 10;

export interface ServiceRequest<Answer extends z.ZodType>
  extends Pick<NetRequest, 'timeoutMs' | 'maxBytes' | 'outlivesCall'> {
  /** From the base URL, with its parts already escaped. */
  readonly path: string;
  readonly query?: Readonly<Record<string, string | number | boolean | undefined>>;
  /** Makes it a POST. */
  readonly json?: object;
  readonly answer: Answer;
  /** Whether it is sent again after a server's error. By default only a GET is, since a POST may have gone through. */
  readonly repeatable?: boolean;
}

/** One request. A short rate limit is waited out, and any other failure is a `ToolError` that names the fix. */
export async function callService<Answer extends z.ZodType>(
  { net, signal }: Pick<Context, 'net' | 'signal'>,
  service: Service,
  request: ServiceRequest<Answer>,
): Promise<{ data: z.output<Answer>; headers: Readonly<Record<string, string>> }> {
  const { path, query = {}, json, answer, repeatable = json === undefined, ...limits } = request;
  const url = new URL(baseUrlOf(service) + path);
  for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, String(value));
  const options: NetRequest = {
    method: json ? 'POST' : 'GET',
    headers: { accept: 'application/json', ...(json && { 'content-type': 'application/json' }), ...service.headers },
    body: json && JSON.stringify(json),
    judgedAs: service.judgedAs,
    configuredOrigin: service.baseUrl,
    ...limits,
  };

  for (let attempt = 1; ; attempt++) {
    const response = await net.request(url.href, options).catch((error: unknown) => {
      throw repeatable ? error : withDoubt(error);
    });
    const body = jsonIn(response.body);
    if (response.status < 300) {
      const parsed = answer.safeParse(body);
      if (parsed.success) return { data: parsed.data, headers: response.headers };
      const failure = failureOf(service, response, body);
      throw failure.reason ? explainFailure(service, failure, repeatable) : notTheService(service);
    }
    const failure = failureOf(service, response, body);
    const waitSeconds = failure.waitSeconds ?? (failure.status >= 500 && repeatable ? attempt / 4 : undefined);
    if (waitSeconds === undefined || waitSeconds > longestWaitSeconds || attempt === maxAttempts)
      throw explainFailure(service, failure, repeatable);
    await sleep(waitSeconds * 1000, undefined, { signal });
  }
}

function jsonIn(body: Buffer): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    return undefined;
  }
}
