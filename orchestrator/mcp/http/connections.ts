import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';

export const maxConnections = 512;
const idleTimeoutMs = 30_000;
const requestTimeoutMs = 60_000;

interface Connection {
  readonly socket: Socket;
  wasAnswered?: boolean;
  /** Its latest request, until that has been answered. */
  exchange?: { readonly request: IncomingMessage; readonly response: ServerResponse };
}

/** At the limit, an old connection makes way, so abandoned ones cannot lock a client out. One with a call stays. */
export function boundConnections(server: Server): void {
  server.keepAliveTimeout = idleTimeoutMs;
  server.headersTimeout = idleTimeoutMs;
  server.requestTimeout = requestTimeoutMs;

  // By remote address and port, which a TLS socket shares with the one beneath it. Longest idle first.
  const connections = new Map<string, Connection>();
  server.on('connection', (socket: Socket) => {
    const peer = peerOf(socket);
    const connection: Connection = { socket };
    connections.set(peer, connection);
    const neverUsed = setTimeout(
      () => socket.bytesWritten === 0 && !connection.exchange && socket.destroy(),
      idleTimeoutMs,
    ).unref();
    socket.once('close', () => {
      clearTimeout(neverUsed);
      if (connections.get(peer) === connection) connections.delete(peer);
    });
    if (connections.size <= maxConnections) return;
    const [oldestPeer, oldest] = largestGroupOf(connections)[0] ?? [peer, connection];
    connections.delete(oldestPeer);
    oldest.socket.destroy();
  });

  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    const peer = peerOf(request.socket);
    const connection = connections.get(peer);
    if (!connection) return;
    connection.exchange = { request, response };
    connections.delete(peer);
    connections.set(peer, connection);
    response.once('close', () => {
      connection.wasAnswered = true;
      if (connection.exchange?.response === response) connection.exchange = undefined;
    });
  });
}

/** Of those that may be closed. So a flood of one kind does not drive out the clients that hold another. */
function largestGroupOf(connections: ReadonlyMap<string, Connection>): [string, Connection][] {
  const all = [...connections];
  const idle = all.filter(([, one]) => isIdle(one));
  const groups = [
    all.filter(([, one]) => isListening(one)),
    idle.filter(([, one]) => !one.wasAnswered),
    idle.filter(([, one]) => one.wasAnswered),
  ];
  return groups.reduce((largest, group) => (group.length > largest.length ? group : largest));
}

/** It has asked nothing, has not finished asking, or has not read its answer. */
function isIdle({ exchange }: Connection): boolean {
  return !exchange?.request.complete || exchange.response.writableEnded;
}

/** It holds a stream of notifications, which a client that is still there opens again. */
function isListening({ exchange }: Connection): boolean {
  return exchange?.request.method === 'GET' || exchange?.request.headers['mcp-method'] === 'subscriptions/listen';
}

function peerOf({ remoteAddress, remotePort }: Socket): string {
  return `${remoteAddress} ${remotePort}`;
}
