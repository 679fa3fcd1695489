import { shortestCredential } from '../../policy/redaction.js';
import { ToolError } from '../../sdk/errors.js';
import { parseHttpUrl } from '../../sdk/net.js';
import { formatBytes } from '../../sdk/wording.js';
import { maxSecretBytes, type SecretGrant, type SecretInfo } from '../host/secrets/secrets.js';
import type { Services } from '../pipeline/services.js';
import { recordUserAction } from './record.js';
import { UsageError } from './usage-error.js';

/** By name, and without even the sealed values. */
export function listSecrets(services: Services): SecretInfo[] {
  return services
    .secrets()
    .list()
    .map(({ name, updatedAt, masked, grants }) => ({ name, updatedAt, masked, grants }))
    .sort((left, right) => left.name.localeCompare(right.name));
}

/** The error leaves the name out, since it may be a value in the wrong place. */
export function checkSecretName(name: string): void {
  if (!/^\w[\w.-]{0,199}$/.test(name))
    throw new UsageError("A secret's name has only letters, digits, dots, dashes and underscores.");
}

export function storeSecret(services: Services, name: string, typed: string): string {
  checkSecretName(name);
  if (Buffer.byteLength(typed) > maxSecretBytes)
    throw new ToolError(`The value is larger than ${formatBytes(maxSecretBytes)}, so ${name} is unchanged.`);
  const value = typed.replace(/(\r?\n)+$/, '');
  if (value.trim() === '') throw new ToolError(`No value was given, so ${name} is unchanged. Type it, or pipe it in.`);
  services.secrets().set(name, value);
  const caveat =
    value.length < shortestCredential
      ? ` It is shorter than ${shortestCredential} characters, so it will not be masked.`
      : '';
  return record(services, 'secret.stored', `Stored ${name}.${caveat}`);
}

export function removeSecret(services: Services, name: string): string {
  services.secrets().require(name);
  services.secrets().remove([name]);
  return record(services, 'secret.removed', `Removed ${name}.`);
}

export function changeSecretGrant(services: Services, name: string, grant: SecretGrant, isGiven: boolean): string {
  const secrets = services.secrets();
  const holder = describeSecretGrant(grant);
  if (!isGiven && secrets.info(name) && !secrets.isGranted(name, grant))
    throw new ToolError(`${name} is not granted to ${holder}. gezel secret list shows its grants.`);
  secrets.setGrant(name, grant, isGiven);
  const summary = `${name} is ${isGiven ? 'now' : 'no longer'} granted to ${holder}.`;
  return record(services, isGiven ? 'secret.granted' : 'secret.revoked', summary);
}

/** The origin that a secret may be sent to, from what the user typed. */
export async function parseSecretOrigin(text: string | undefined): Promise<string | undefined> {
  if (text === undefined) return undefined;
  const { canCarrySecret } = await import('../host/net/credential.js');
  const url = parseHttpUrl(text.includes('://') ? text : `https://${text}`);
  if (url.hostname.includes('*')) throw new UsageError('An origin is one host, with no wildcard.');
  if (!canCarrySecret(url))
    throw new ToolError('A secret is sent only over HTTPS, or to this machine. Give an https:// origin.');
  return url.origin;
}

export function describeSecretGrant({ project, origin }: SecretGrant): string {
  return origin ? `the project ${project}, for ${origin}` : `the servers that the project ${project} declares`;
}

function record(services: Services, kind: string, summary: string): string {
  return recordUserAction(services, { kind, tool: 'secret', summary });
}
