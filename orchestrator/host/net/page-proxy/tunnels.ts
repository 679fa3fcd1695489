import { createServer, type Server } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { Duplex } from 'node:stream';
import { lazy } from '../../../../servers/common/lazy.js';
import type { Relay } from './relay.js';

const tlsHandshakeByte = 0x16;

/** Nothing trusts it and it is never stored. The site's real certificate is checked on the way out. */
const certificate = lazy(async () => {
  const { generate } = await import('selfsigned');
  const made = await generate([{ name: 'commonName', value: 'Gezel' }], { keyType: 'ec', algorithm: 'sha256' });
  return { key: made.private, cert: made.cert };
});

/** What a browser opens with CONNECT. Each one ends here, so that the requests in it are judged one by one. */
export class Tunnels {
  private readonly sockets = new Set<Duplex>();
  private readonly plain = lazy(async () => this.serving(createServer(), 'http'));
  private readonly secure = lazy(async () => this.serving(createTlsServer(await certificate()), 'https'));

  constructor(private readonly relay: Relay) {}

  accept(socket: Duplex): void {
    this.sockets.add(socket);
    socket.on('close', () => this.sockets.delete(socket));
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.once('data', (first: Buffer) => {
      socket.pause().unshift(first);
      const isTls = first[0] === tlsHandshakeByte;
      (isTls ? this.secure() : this.plain()).then(
        (server) => {
          server.emit('connection', socket);
          if (!isTls) socket.resume();
        },
        () => socket.destroy(),
      );
    });
  }

  close(): void {
    for (const socket of this.sockets) socket.destroy();
  }

  private serving(server: Server, scheme: string): Server {
    return server
      .on('request', (request, response) =>
        this.relay.answer(`${scheme}://${request.headers.host}${request.url}`, request, response),
      )
      .on('upgrade', (request, socket) =>
        this.relay.upgrade(`${scheme}://${request.headers.host}${request.url}`, request, socket),
      );
  }
}
