import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { entry, repository } from './scratch.js';

/** Starts `gezel console`, and resolves with its one-time link. */
export async function startConsole(scratch, args = []) {
  const child = scratch.spawn(process.execPath, [entry, 'console', ...args]);
  const [link] = await once(createInterface({ input: child.stdout }), 'line');
  return { link, child };
}

/** Does what the page does, without a browser. */
export async function signIn(scratch, link) {
  const { origin, hash } = new URL(link);
  const post = (path, body, headers = {}) =>
    fetch(`${origin}/console/api/${path}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify(body),
    });
  const code = hash.slice('#code='.length);
  const { session } = await (await post('session', { code })).json();
  const headers = { 'gezel-console': session };

  /** Rejects with the error that the page would show. */
  const ask = async (name, input = {}) => {
    const response = await post(name, input, headers);
    const body = await response.json();
    if (!response.ok) throw new Error(body.error);
    return body;
  };

  /** The page is open until the result is called. */
  const watch = async () => {
    const closing = new AbortController();
    const response = await fetch(`${origin}/console/api/changes`, { headers, signal: closing.signal });
    scratch.defer(() => closing.abort(response));
    return () => closing.abort();
  };
  return { origin, code, session, post, ask, watch };
}

export async function openConsole(scratch, args) {
  return signIn(scratch, (await startConsole(scratch, args)).link);
}

/** An `mcp.json` entry for a server whose one tool is described by the text of a file. */
export function describedServer(file) {
  return { command: process.execPath, args: [join(repository, 'test/support/described-server.mjs'), file] };
}
