import type { FetchLike } from '@modelcontextprotocol/client';

const patienceMs = 20_000;

/** For requests to an authorization server. The entry's own headers are for its server alone, and never go here. */
export const oauthFetch: FetchLike = (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(patienceMs) });

/** `fetch` says only "fetch failed", and keeps the reason in its cause. */
export function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return (error.cause instanceof Error && error.cause.message) || error.message || error.name;
}
