import type { IncomingMessage } from 'node:http';
import { messageOf, ToolError } from '../../../sdk/errors.js';
import { parseHttpUrl } from '../../../sdk/net.js';
import type { Hop } from './exchange.js';

const redirectStatuses = new Set([301, 302, 303, 307, 308]);

/** Any other header may be a key under a name of the service's choosing. */
const harmlessHeader = /^(accept|accept-encoding|accept-language|user-agent|content-type|range)$/;

/** The request that a redirect asks for, or undefined if the response is none. */
export function nextHop(
  hop: Hop,
  { statusCode = 0, headers: { location } }: Pick<IncomingMessage, 'statusCode' | 'headers'>,
): Hop | undefined {
  if (!redirectStatuses.has(statusCode) || location === undefined) return undefined;
  const url = targetOf(hop, location);
  const becomesGet = statusCode === 303 ? hop.method !== 'HEAD' : statusCode < 303 && hop.method === 'POST';
  const kept = Object.entries(hop.headers)
    .filter(([name]) => url.origin === hop.url.origin || harmlessHeader.test(name))
    .filter(([name]) => !becomesGet || !name.startsWith('content-'));
  const headers = Object.fromEntries(kept);
  return becomesGet ? { url, method: 'GET', headers } : { ...hop, url, headers };
}

function targetOf({ url }: Hop, location: string): URL {
  try {
    // Node reads headers as Latin-1, and servers write this one as UTF-8.
    return parseHttpUrl(new URL(Buffer.from(location, 'latin1').toString(), url));
  } catch (error) {
    throw new ToolError(`${url.host} redirects to an address that cannot be followed. ${messageOf(error)}`);
  }
}
