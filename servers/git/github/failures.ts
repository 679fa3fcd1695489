import * as z from 'zod';
import { shorten, ToolError } from '../../../sdk/authoring.js';
import type { LinkedRepository } from './linked-repository.js';

/** GitHub asks for at least a minute where a secondary limit comes without a time. */
const unstatedWaitSeconds = 60;

const errorSchema = z.object({
  message: z.string(),
  errors: z
    .array(
      z.union([
        z.string(),
        z.object({ message: z.string().optional(), field: z.string().optional(), code: z.string().optional() }),
      ]),
    )
    .default([]),
});

export interface Failure {
  readonly status: number;
  /** GitHub's own words. */
  readonly reason: string;
  /** Set if a rate limit was hit. */
  readonly waitSeconds?: number;
}

export class GitHubError extends ToolError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message, status === 404 ? 'not-found' : 'failed');
  }
}

export async function failureOf(response: Response): Promise<Failure> {
  const { status, headers } = response;
  const { data } = errorSchema.safeParse(await response.json().catch(() => undefined));
  const details = (data?.errors ?? []).map((error) =>
    typeof error === 'string' ? error : (error.message ?? `${error.field} is ${error.code}`),
  );
  const reason = shorten([data?.message ?? 'no reason given', ...details].join(': '), 500);
  if (status !== 403 && status !== 429) return { status, reason };
  const retryAfter = Number.parseInt(headers.get('retry-after') ?? '', 10);
  if (retryAfter >= 0) return { status, reason, waitSeconds: retryAfter };
  const untilReset = Number(headers.get('x-ratelimit-reset')) - Date.now() / 1000;
  if (headers.get('x-ratelimit-remaining') === '0' && untilReset > 0)
    return { status, reason, waitSeconds: Math.ceil(untilReset) };
  return {
    status,
    reason,
    waitSeconds: status === 429 || /rate limit/i.test(reason) ? unstatedWaitSeconds : undefined,
  };
}

export function explain(failure: Failure, link: LinkedRepository, isPost: boolean): GitHubError {
  const { status, reason } = failure;
  const start = `${link.host} answered ${status} for ${link.owner}/${link.repo} (${reason}).`;
  return new GitHubError(status, `${start} ${adviceOn(failure, link, isPost)}`.trim());
}

function adviceOn({ status, waitSeconds }: Failure, { token, tokenFix }: LinkedRepository, isPost: boolean): string {
  if (waitSeconds !== undefined) {
    const wait = waitSeconds > 90 ? `${Math.ceil(waitSeconds / 60)} min` : `${waitSeconds} s`;
    return `The rate limit is reached; try again in ${wait}.${token ? '' : ` A token raises it. ${tokenFix}`}`;
  }
  if (status === 401) return `${token ? 'The token is wrong or has expired.' : 'It needs a token.'} ${tokenFix}`;
  if (status === 403) return `${token ? 'The token lacks a permission for this.' : 'It needs a token.'} ${tokenFix}`;
  if (status === 404) {
    const access = token
      ? 'and that the token may see the repository.'
      : `A private repository needs a token. ${tokenFix}`;
    return `Check the number or name${token ? ',' : '.'} ${access}`;
  }
  if (status < 500) return '';
  return isPost ? 'It may have been posted all the same, so look before you repeat it.' : 'Try again later.';
}
