import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

/** A host name, an address or a range, with a port or for every port. */
export interface HostPattern {
  readonly name?: string;
  readonly range?: [Address, number];
  readonly port?: number;
}

export interface Destination {
  /** In lower case, without brackets. */
  readonly host: string;
  readonly port: number;
}

/** Azure's platform endpoint has a public address, but serves each machine its own secrets. */
const azurePlatform = '168.63.129.16';

const localName = /(^|\.)(localhost|local|localdomain|internal|lan|home\.arpa)$/;

/** Whether the address is on the open internet. Anything that cannot be read is not. */
export function isPublicAddress(text: string): boolean {
  const address = parseAddress(text);
  if (address?.range() !== 'unicast') return false;
  if (address instanceof ipaddr.IPv4) return address.toString() !== azurePlatform;
  return address.match(ipaddr.IPv6.parseCIDR('2000::/3'));
}

export function isLoopback(host: string): boolean {
  return /(^|\.)localhost$/.test(host) || parseAddress(host)?.range() === 'loopback';
}

/** A name that only a local network can answer for. */
export function isLocalName(host: string): boolean {
  return parseAddress(host) === undefined && (localName.test(host) || !host.includes('.'));
}

/** Which of the addresses that the destination resolves to may be connected to. */
export function permittedAddresses(
  { host, port }: Destination,
  addresses: readonly string[],
  allowPrivate: readonly HostPattern[],
): string[] {
  const isListed = (hostOrAddress: string): boolean =>
    allowPrivate.some((pattern) => matchesHost(pattern, { host: hostOrAddress, port }));
  if (isListed(host)) return [...addresses];
  return addresses.filter((address) => isListed(address) || (isPublicAddress(address) && !isLocalName(host)));
}

/** Takes `host`, `host:port`, `[::1]:port`, `10.0.0.0/8` or an origin. */
export function parseHostPattern(text: string): HostPattern | undefined {
  const written = text.trim().toLowerCase();
  if (ipaddr.isValidCIDR(written)) return { range: ipaddr.parseCIDR(written) };
  const [, scheme, rest = ''] = written.match(/^(?:(https?):\/\/)?(.*?)\/?$/) ?? [];
  const [, host = '', port] = ipaddr.IPv6.isValid(rest)
    ? [rest, `[${rest}]`]
    : (rest.match(/^(\[.+\]|[^\s:/@*?#]+)(?::(\d+))?$/) ?? []);
  if (!URL.canParse(`http://${host}:${port ?? ''}`)) return undefined;
  const name = new URL(`http://${host}`).hostname.replace(/^\[|\]$|\.+$/g, '');
  const address = parseAddress(name);
  const number = port ?? (scheme && (scheme === 'https' ? 443 : 80));
  return {
    ...(address ? { range: [address, address.kind() === 'ipv4' ? 32 : 128] } : { name }),
    port: number ? Number(number) : undefined,
  };
}

/** `NO_PROXY`: entries apart by commas or spaces, where a name also covers the names below it, and `*` covers all. */
export function bypassesProxy(destination: Destination, noProxy: string): boolean {
  if (isLoopback(destination.host)) return true;
  return noProxy.split(/[\s,]+/).some((entry) => {
    const pattern = parseHostPattern(entry.replace(/^\*?\./, ''));
    if (!pattern) return entry === '*';
    const isBelow = pattern.name !== undefined && destination.host.endsWith(`.${pattern.name}`);
    return matchesHost(isBelow ? { ...pattern, name: destination.host } : pattern, destination);
  });
}

function matchesHost({ name, range, port }: HostPattern, destination: Destination): boolean {
  if (port !== undefined && port !== destination.port) return false;
  if (!range) return name === destination.host;
  const address = parseAddress(destination.host);
  return address?.kind() === range[0].kind() && address.match(range);
}

/** An IPv4 address in IPv6 form, mapped or through NAT64, counts as that IPv4 address. */
function parseAddress(text: string): Address | undefined {
  if (!ipaddr.isValid(text)) return undefined;
  const address = ipaddr.process(text);
  const isNat64 = address instanceof ipaddr.IPv6 && address.match(ipaddr.IPv6.parseCIDR('64:ff9b::/96'));
  return isNat64 ? ipaddr.fromByteArray(address.toByteArray().slice(12)) : address;
}
