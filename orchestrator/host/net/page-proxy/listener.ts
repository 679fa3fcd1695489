import { createHmac, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import type { OwnSite, PageProxy } from '../../../../sdk/page-proxy.js';
import { lazy } from '../../../../servers/common/lazy.js';
import type { AdmittedCall } from '../../../pipeline/admission.js';
import type { Services } from '../../../pipeline/services.js';
import { Relay } from './relay.js';
import { Tunnels } from './tunnels.js';

const username = 'gezel';
const challenge = { 'proxy-authenticate': 'Basic realm="Gezel"' };

interface Loan {
  readonly relay: Relay;
  readonly tunnels: Tunnels;
}

/** One port for the whole process. Any program on this machine can connect to it, so the password picks the call. */
const listener = lazy(async () => {
  const loans = new Map<string, Loan>();
  const loanFor = ({ headers }: IncomingMessage): Loan | undefined => loans.get(headers['proxy-authorization'] ?? '');
  // A browser that is challenged again forgets its login, so one whose call has ended gets another status.
  const statusFor = ({ headers }: IncomingMessage): number => (headers['proxy-authorization'] ? 503 : 407);

  const server = createServer((request, response) => {
    const loan = loanFor(request);
    if (loan) loan.relay.answer(request.url ?? '', request, response);
    else response.writeHead(statusFor(request), challenge).end();
  });
  server.on('connect', (request: IncomingMessage, socket: Duplex) => {
    socket.on('error', () => socket.destroy());
    const loan = loanFor(request);
    if (loan) loan.tunnels.accept(socket);
    else
      socket.end(
        `HTTP/1.1 ${statusFor(request)} No\r\nproxy-authenticate: ${challenge['proxy-authenticate']}\r\nconnection: close\r\n\r\n`,
      );
  });
  server.on('connection', (socket) => socket.unref());
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { loans, address: `http://127.0.0.1:${Object(server.address()).port}`, secret: randomBytes(32) };
});

/** `ctx.net.openProxy`. */
export async function openProxy(
  services: Services,
  admitted: AdmittedCall,
  key: string,
  site: OwnSite,
): Promise<PageProxy> {
  const { loans, address, secret } = await listener();
  const password = createHmac('sha256', secret).update(key).digest('hex');
  const authorization = `Basic ${btoa(`${username}:${password}`)}`;
  if (loans.has(authorization)) throw new Error('Another call holds the proxy of this page.');

  const closed = new AbortController();
  const relay = new Relay(services.configuration, admitted.permit, site, closed.signal);
  const tunnels = new Tunnels(relay);
  loans.set(authorization, { relay, tunnels });
  return {
    login: { server: address, username, password },
    refusals: relay.refusals,
    close() {
      loans.delete(authorization);
      closed.abort();
      tunnels.close();
    },
  };
}
