import { isLoopback } from '../../../policy/addresses.js';
import { CredentialSet, redactionMarker } from '../../../policy/redaction.js';
import { CredentialError, hostOf, type NetRequest, type NetResponse } from '../../../sdk/net.js';
import type { Services } from '../../pipeline/services.js';
import type { Workspace } from '../workspaces.js';

export interface AttachedCredential {
  readonly authorization: string;
  /** Servers echo what they were sent, in errors and debugging pages. */
  scrub(response: NetResponse): NetResponse;
}

/** Plain HTTP would show a secret to the network, unless it stays on this machine. */
export function canCarrySecret(url: URL): boolean {
  return url.protocol === 'https:' || isLoopback(hostOf(url));
}

export function credentialFor(
  services: Services,
  { project, root }: Workspace,
  url: URL,
  { name, scheme = 'bearer' }: NonNullable<NetRequest['credential']>,
): AttachedCredential {
  const secrets = services.secrets();
  const command = (...args: string[]): string => services.installation.commandLine(services.home, ['secret', ...args]);
  if (!secrets.info(name))
    throw new CredentialError(
      `No secret ${name} is stored. The user can store it with: ${command('set', name)}`,
      'not-found',
    );
  if (!canCarrySecret(url)) throw new CredentialError(`The secret ${name} is sent only over HTTPS.`, 'denied');
  if (!secrets.isGranted(name, { project, origin: url.origin })) {
    const grant = command('grant', name, '--origin', url.origin, '--workspace', root);
    throw new CredentialError(
      `The secret ${name} is not granted to this project for ${url.origin}. The user can grant it with: ${grant}`,
      'denied',
    );
  }
  const value = secrets.get(name) ?? '';
  const isLogin = scheme === 'basic' && value.includes(':');
  const token = isLogin ? Buffer.from(value).toString('base64') : value;
  const forms = new CredentialSet([value, token, isLogin ? value.slice(value.indexOf(':') + 1) : '']);
  // Latin-1 keeps every byte of a body that is not text.
  const asBytes = Buffer.from(value).toString('latin1');
  const mask = (text: string): string => forms.mask(text.replaceAll(asBytes, redactionMarker));
  return {
    authorization: `${scheme === 'basic' ? 'Basic' : 'Bearer'} ${token}`,
    scrub: (response) => ({
      ...response,
      url: mask(response.url),
      headers: Object.fromEntries(Object.entries(response.headers).map(([header, text]) => [header, mask(text)])),
      body: Buffer.from(mask(response.body.toString('latin1')), 'latin1'),
    }),
  };
}
