import { loopback } from './loopback.js';

/** What a route returns for anything but a 200. */
export class Reply {
  constructor(status, body = {}, headers = {}) {
    Object.assign(this, { status, body, headers });
  }
}

/**
 * A stand-in for a JSON service. `routes` maps `METHOD /path` to a function of the request, which has `query` and
 * `json`. Each `Reply` that is pushed to `faults` answers one request instead.
 */
export async function jsonService(routes) {
  const faults = [];
  const service = await loopback((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://stand-in');
    request.query = Object.fromEntries(searchParams);
    request.json = request.body ? JSON.parse(request.body) : undefined;
    const answer = faults.shift() ?? routes[`${request.method} ${pathname}`]?.(request) ?? new Reply(404);
    const { status, body, headers } = answer instanceof Reply ? answer : new Reply(200, answer);
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  return { ...service, faults };
}
