import { createConnection } from 'node:net';

/** Peers drop an idle connection at 5 s, which could happen under a request that is on its way. */
const longestIdleMs = 4000;

/** HTTP/1.1 for ASCII bodies. Node's own client costs as much as a gateway does, and would hide the differences. */
export class RawHttp {
  #idle = [];
  #sockets = new Set();

  constructor(port) {
    this.port = port;
  }

  /** `onHead` gets the response's head, and returns `{ data, end }` for its body. */
  request(line, headers, body, onHead, onError) {
    let connection = this.#idle.pop();
    while (connection && performance.now() - connection.idleSince > longestIdleMs) connection = this.#idle.pop();
    connection ??= this.#connect();
    Object.assign(connection, { onHead, onError });
    connection.socket.write(
      `${line} HTTP/1.1\r\nhost: 127.0.0.1:${this.port}\r\n${headers}content-length: ${body.length}\r\n\r\n${body}`,
    );
  }

  close() {
    for (const socket of this.#sockets) socket.destroy();
  }

  #connect() {
    const socket = createConnection({ host: '127.0.0.1', port: this.port, noDelay: true }).setEncoding('latin1');
    const connection = { socket, buffer: '' };
    this.#sockets.add(socket);
    socket.on('error', (error) => connection.onError(error));
    socket.on('end', () => connection.onError(new Error('The server closed the connection.')));
    socket.on('data', (chunk) => {
      connection.buffer += chunk;
      if (!readResponse(connection)) return;
      const { body } = connection;
      this.#idle.push(Object.assign(connection, { body: undefined, idleSince: performance.now() }));
      body.end?.();
    });
    return connection;
  }
}

/** Takes what it can from the buffer. True once the response is whole. */
function readResponse(connection) {
  const take = (length) => {
    const text = connection.buffer.slice(0, length);
    connection.buffer = connection.buffer.slice(length);
    return text;
  };
  if (!connection.body) {
    const headEnd = connection.buffer.indexOf('\r\n\r\n');
    if (headEnd === -1) return false;
    const head = take(headEnd + 4);
    connection.length = head.match(/^content-length: (\d+)/im)?.[1];
    connection.body = connection.onHead(head);
  }
  if (connection.length !== undefined) {
    if (connection.buffer.length < Number(connection.length)) return false;
    connection.body.data(take(Number(connection.length)));
    return true;
  }
  for (;;) {
    const start = connection.buffer.indexOf('\r\n') + 2;
    const size = Number.parseInt(connection.buffer, 16);
    if (start === 1 || connection.buffer.length < start + size + 2) return false;
    const chunk = take(start + size + 2).slice(start, -2);
    if (size === 0) return true;
    connection.body.data(chunk);
  }
}
