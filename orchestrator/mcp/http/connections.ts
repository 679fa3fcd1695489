import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';

export const maxConnections = 512;
const idleTimeoutMs = 30_000;
const requestTimeoutMs = 60_000;

/** At the limit, the connection that has been idle longest makes way, so abandoned ones cannot lock a client out. */
export function boundConnections(server: Server): void {
  server.keepAliveTimeout = idleTimeoutMs;
  server.headersTimeout = idleTimeoutMs;
  server.requestTimeout = requestTimeoutMs;

  // By remote address and port, which a TLS socket shares with the one beneath it. Longest idle first.
  const connections = new Map<string | undefined, { socket: Socket; requests: number }>();
  server.on('connection', (socket: Socket) => {
    const peer = peerOf(socket);
    const connection = { socket, requests: 0 };
    connections.set(peer, connection);
    const neverUsed = setTimeout(
      () => socket.bytesWritten === 0 && connection.requests === 0 && socket.destroy(),
      idleTimeoutMs,
    ).unref();
    socket.once('close', () => {
      clearTimeout(neverUsed);
      if (connections.get(peer) === connection) connections.delete(peer);
    });
    if (connections.size <= maxConnections) return;
    const [idlePeer, idle] = [...connections].find(([, { requests }]) => requests === 0) ?? [];
    connections.delete(idlePeer);
    idle?.socket.destroy();
  });

  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    const peer = peerOf(request.socket);
    const connection = connections.get(peer);
    if (!connection) return;
    connection.requests++;
    connections.delete(peer);
    connections.set(peer, connection);
    response.once('close', () => connection.requests--);
  });
}

function peerOf({ remoteAddress, remotePort }: Socket): string {
  return `${remoteAddress} ${remotePort}`;
}
