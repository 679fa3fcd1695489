import { redactCredentials } from '../../../policy/redaction.js';
import { ToolError } from '../../../sdk/errors.js';
import { minimalVariables } from '../../host/exec/environment.js';
import { commandLaunch } from '../../host/exec/launches.js';
import { ProcessTree } from '../../host/exec/process-tree.js';
import { log } from '../../log.js';
import type { Era } from '../../pipeline/calling-client.js';
import type { Services } from '../../pipeline/services.js';
import { Connection, type ConnectionEvents } from './connection.js';
import { shakeHands } from './handshake.js';
import type { HttpAddress } from './http-wire.js';
import { Peer } from './peer.js';
import { StdioWire } from './stdio-wire.js';
import { ConnectionLost, frontedVariable, HttpFailure, type Wire } from './wire.js';

/** What a server that only has HTTP+SSE answers to a POST at its stream's address. */
const statusesOfSseServers = [400, 404, 405];

export interface StdioAddress {
  readonly type: 'stdio';
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly cwd: string;
}

export type Address = StdioAddress | HttpAddress;

export interface Dialling {
  readonly name: string;
  readonly address: Address;
  readonly era: Era;
  readonly events: ConnectionEvents;
  readonly signal: AbortSignal;
}

/** Starts or reaches a server, and shakes hands with it. */
export async function dial(services: Services, dialling: Dialling): Promise<Connection> {
  const { address, era, events, signal } = dialling;
  const { version } = services.catalog.manifest;
  const wire = await openWire(services, dialling);
  try {
    const peer = new Peer(wire);
    return new Connection(peer, await shakeHands(peer, era, version, signal), version, events);
  } catch (error) {
    wire.close();
    // Some legacy servers exit at any first message but `initialize`.
    if (address.type === 'stdio' && era === 'modern' && error instanceof ConnectionLost)
      return dial(services, { ...dialling, era: 'legacy' });
    if (address.type === 'http' && error instanceof HttpFailure && statusesOfSseServers.includes(error.status))
      return dial(services, { ...dialling, address: { ...address, type: 'sse' } }).catch(() => Promise.reject(error));
    throw error;
  }
}

async function openWire({ credentials, configuration }: Services, { name, address, signal }: Dialling): Promise<Wire> {
  if (address.type !== 'stdio') {
    if (!URL.canParse(address.url)) throw new ToolError('its url is not a valid address.');
    return (await import('./http-wire.js')).HttpWire.open(address, configuration, signal);
  }
  const command = { program: address.command, args: address.args, env: { ...address.env, [frontedVariable]: '1' } };
  return new StdioWire(
    await ProcessTree.start(await commandLaunch(command, address.cwd, minimalVariables())),
    (line) => log(`${name}: ${line}`),
    (text) => redactCredentials(text, credentials),
  );
}
