import { setTimeout as sleep } from 'node:timers/promises';
import { request as octokit } from '@octokit/request';
import { type Context, httpEffect, type Plan, ToolError } from '../../../sdk/authoring.js';
import { explain, failureOf } from './failures.js';
import { type LinkedRepository, linkedRepository, type WhichRepository } from './linked-repository.js';

const pageSize = 100;
/** GitHub itself lists no more than this of a pull request's files. */
export const maxItems = 3000;
const maxAttempts = 3;
const longestWaitSeconds = 10;
const maxResponseBytes = 32 * 1024 * 1024;

export interface GitHub extends LinkedRepository {
  /** Typed by GitHub's own description of its API. A failure is a `ToolError`. */
  readonly request: typeof octokit;
  /** The parameters that name the repository in a route. */
  readonly at: { readonly owner: string; readonly repo: string };
}

export async function openGitHub(context: Context, which: WhichRepository): Promise<GitHub> {
  const link = await linkedRepository(context, which);
  const { apiUrl, token, owner, repo } = link;
  const request = octokit.defaults({
    baseUrl: apiUrl,
    headers: {
      accept: 'application/vnd.github+json',
      'x-github-api-version': '2022-11-28',
      ...(token && { authorization: `Bearer ${token}` }),
    },
    request: {
      fetch: patientFetch(context, link),
      // Octokit wraps whatever its `fetch` throws.
      hook: (send: (options: unknown) => Promise<unknown>, options: unknown) =>
        send(options).catch((error: unknown) =>
          Promise.reject(error instanceof Error ? (error.cause ?? error) : error),
        ),
    },
  });
  return { ...link, request, at: { owner, repo } };
}

/** The plan of a tool that only reads from GitHub. */
export async function planReading(which: WhichRepository, context: Context): Promise<Plan> {
  const { apiUrl, owner, repo, token } = await linkedRepository(context, which);
  const preview = `Read from ${owner}/${repo} at ${apiUrl}, ${token ? 'with your token' : 'without a token'}.`;
  return { preview, effects: [httpEffect('GET', apiUrl)] };
}

/** Pages are asked for by number, so that no address from a response gets the token. */
export async function allPages<Item>(
  fetchPage: (paging: {
    page: number;
    per_page: number;
  }) => Promise<{ data: readonly Item[]; headers: { link?: string } }>,
): Promise<{ items: Item[]; isCut: boolean }> {
  const items: Item[] = [];
  for (let page = 1; page <= maxItems / pageSize; page++) {
    const { data, headers } = await fetchPage({ page, per_page: pageSize });
    items.push(...data);
    if (!headers.link?.includes('rel="next"')) return { items, isCut: false };
  }
  return { items, isCut: true };
}

/** Waits out a short rate limit. After a server's error only a read is repeated, since a post may have gone through. */
function patientFetch({ net, signal }: Context, link: LinkedRepository): typeof fetch {
  const send = net.fetchWith({
    maxBytes: maxResponseBytes,
    configuredOrigin: link.isConfigured ? link.apiUrl : undefined,
  });
  return async (url, init) => {
    const isPost = init?.method === 'POST';
    for (let attempt = 1; ; attempt++) {
      const response = await send(url, init);
      if (response.ok) return requireApi(response, link);
      const failure = await failureOf(response);
      const waitSeconds = failure.waitSeconds ?? (failure.status >= 500 && !isPost ? attempt / 4 : undefined);
      if (waitSeconds === undefined || waitSeconds > longestWaitSeconds || attempt === maxAttempts)
        throw explain(failure, link, isPost);
      await sleep(waitSeconds * 1000, undefined, { signal });
    }
  };
}

function requireApi(response: Response, { apiUrl, host }: LinkedRepository): Response {
  if (/json|diff/.test(response.headers.get('content-type') ?? '')) return response;
  throw new ToolError(
    `${apiUrl} answered with something else than GitHub's API, perhaps a sign-in page. Check github.hosts["${host}"].apiUrl in settings.json.`,
  );
}
