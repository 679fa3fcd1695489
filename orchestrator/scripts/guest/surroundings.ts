import { createRequire } from 'node:module';

const advice = 'The sandbox has no network. An SDK script can use gezel.http.';

function refuse(): never {
  throw new Error(advice);
}

/** A shell and bubblewrap each leave a few variables of their own. */
export function clearSurroundings(): void {
  for (const name of Object.keys(process.env)) delete process.env[name];
  for (const [name, value] of Object.entries({ fetch: async () => refuse(), WebSocket: refuse, EventSource: refuse }))
    Object.defineProperty(globalThis, name, { value, configurable: true, writable: true });
}

/**
 * Has Node's modules refuse the network and use the scratch folder. Behind the wall this only words the errors, so it
 * can wait for the first import.
 */
export function confineBuiltins(scratch: string): void {
  const load = createRequire(process.execPath);
  const [net, dgram, dns] = [load('node:net'), load('node:dgram'), load('node:dns')];
  net.Socket.prototype.connect = refuse;
  net.Server.prototype.listen = refuse;
  dgram.Socket.prototype.bind = refuse;
  for (const owner of [dns, dns.promises, dns.Resolver.prototype, dns.promises.Resolver.prototype]) {
    for (const name of Object.getOwnPropertyNames(owner))
      if (/^(lookup|resolve|reverse)/.test(name)) owner[name] = refuse;
  }
  load('node:os').tmpdir = () => scratch;
}
