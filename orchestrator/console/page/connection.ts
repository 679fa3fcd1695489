import type { Replies } from '../replies.js';
import type { RequestName, Sent } from '../requests.js';

export type ConnectionState = 'live' | 'lost' | 'signed-out';

const retryMs = 1500;

/**
 * Trades the link's code for a session. That is kept in storage and not in a cookie, which the browser would also send
 * to other ports of this machine, and with other sites' requests.
 */
export async function signIn(): Promise<void> {
  const code = location.hash.match(/^#code=(.+)/)?.[1];
  if (!code) return;
  history.replaceState(null, '', location.pathname);
  const response = await post('session', { code }).catch(() => undefined);
  if (response?.ok) localStorage.setItem('session', (await response.json()).session);
}

export async function request<Name extends RequestName>(
  name: Name,
  input: Sent<Name>,
  project: string,
  signal?: AbortSignal,
): Promise<Replies[Name]> {
  const response = await post(`${name}?${new URLSearchParams({ project })}`, input, signal).catch(() => {
    throw new Error(signal?.aborted ? 'Stopped.' : 'Gezel does not answer. Is it still running?');
  });
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}

/** Reports `live` at each change. For as long as this is connected, calls that need consent wait for the user. */
export async function followChanges(report: (state: ConnectionState) => void): Promise<void> {
  for (;;) {
    try {
      const response = await fetch('api/changes', { headers: credential() });
      if (response.status === 401) return report('signed-out');
      const reader = response.body?.getReader();
      while (reader && !(await reader.read()).done) report('live');
    } catch {
      // It is tried again below.
    }
    report('lost');
    await new Promise((resolve) => setTimeout(resolve, retryMs));
  }
}

function post(path: string, body: unknown, signal?: AbortSignal): Promise<Response> {
  const headers = { ...credential(), 'content-type': 'application/json' };
  return fetch(`api/${path}`, { method: 'POST', headers, body: JSON.stringify(body), signal });
}

function credential(): Record<string, string> {
  return { 'gezel-console': localStorage.getItem('session') ?? '' };
}
