import { createInterface } from 'node:readline';
import { entry } from './scratch.js';

/** The `_meta` of a modern request. */
export function envelope(capabilities = {}, name = 'raw-client') {
  return {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientInfo': { name, version: '1' },
    'io.modelcontextprotocol/clientCapabilities': capabilities,
  };
}

/** JSON-RPC by hand, for messages that no SDK client would send. One request at a time. */
export function rawClient(scratch, args = []) {
  const child = scratch.spawn(process.execPath, [entry, 'serve', ...args]);
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  let id = 0;
  const sendLine = async (line) => {
    child.stdin.write(`${line}\n`);
    return JSON.parse((await lines.next()).value);
  };
  const request = (method, params) => sendLine(JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params }));
  return { child, sendLine, request };
}
