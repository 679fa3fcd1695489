import { workspaceRootOf } from '../../actions/servers/declarations.js';
import { createToken, revokeToken } from '../../actions/tokens.js';
import { loadCertificate } from '../../mcp/http/certificate.js';
import { runningGateways } from '../../mcp/http/runtime-file.js';
import type { Services } from '../../pipeline/services.js';
import { UsageError } from '../command.js';
import { attachTokenVariable } from '../commands/attach.js';
import { namedToolsets } from '../commands/serve.js';
import type { Invocation } from '../invocation.js';
import type { ClientConfigs } from './client-config.js';
import { type Plan, stdioEntry } from './entries.js';
import { type ClientId, claudeSettingsFile, clients } from './known-clients.js';
import type { Setting } from './reversal.js';

const defaultPort = 4747;

export function tokenNameOf(id: ClientId): string {
  return `${id}-http`;
}

/** In place of the one that an earlier `connect` made. */
export function issueToken({ services, role, workspace }: Invocation, id: ClientId): string {
  withdrawToken(services, id);
  return createToken(services, tokenNameOf(id), role, workspace);
}

/** False if there was none. */
export function withdrawToken(services: Services, id: ClientId): boolean {
  const { tokens } = services.store();
  const exists = tokens.list().some(({ name }) => name === tokenNameOf(id));
  if (exists) revokeToken(services, tokenNameOf(id));
  return exists;
}

export async function planForHttp(invocation: Invocation, id: ClientId, configs: ClientConfigs): Promise<Plan> {
  const { services, positionals, role } = invocation;
  const isNumber = (word: string): boolean => /^\d+$/.test(word);
  const [port, ...morePorts] = positionals.filter(isNumber).map(Number);
  if (morePorts.length > 0 || port === 0 || (port ?? 0) > 65_535)
    throw new UsageError('--http takes one port, from 1 to 65535.');
  const names = positionals.slice(1).filter((word) => !isNumber(word));
  const [toolset, ...others] = namedToolsets({ services, positionals: names }) ?? [];
  if (others.length > 0) throw new UsageError('With --http, name one toolset or none. --role selects several.');
  const plan = await planRoute(invocation, id, { port, toolset }, configs);
  const reach = `Its token, ${tokenNameOf(id)}, has the role ${role} in ${workspaceRootOf(invocation)} alone.`;
  return { ...plan, notes: [reach, ...plan.notes] };
}

/** How a client reaches the HTTP gateway: by its address where its config can say all that takes, else through `attach`. */
async function planRoute(
  invocation: Invocation,
  id: ClientId,
  { port: named, toolset }: { port?: number; toolset?: string },
  configs: ClientConfigs,
): Promise<Plan> {
  const { services } = invocation;
  const { title, remote } = clients[id];
  const isDirect = invocation.flag('direct');
  if (isDirect && !remote) throw new UsageError(`${title}'s config takes no address, so leave out --direct.`);
  const gateways = runningGateways(services.home).map(({ url }) => new URL(url));
  const running = gateways.find((url) => named === undefined || Number(url.port) === named);
  const port = named ?? Number(running?.port ?? defaultPort);
  const hasTls = !invocation.flag('no-tls') && running?.protocol !== 'http:';
  const url = `${hasTls ? 'https' : 'http'}://127.0.0.1:${port}/mcp${toolset ? `/${toolset}` : ''}`;
  const certificate = hasTls ? (await loadCertificate(services.store())).path : undefined;
  const trust = certificate && id === 'claude-code' ? claudeTrust(certificate, configs) : undefined;
  const serve = services.installation.commandLine(services.home, ['serve', '--http', String(port)]);
  const notes = running ? [] : [`Start the gateway before ${title}: ${serve}${hasTls ? '' : ' --no-tls'}`];

  if (!remote || (certificate && !trust && !isDirect)) {
    const args = ['attach', ...(toolset ? [toolset] : []), '--port', String(port)];
    return {
      entryWith: (token) => stdioEntry(services, clients[id], args, { [attachTokenVariable]: token }),
      settings: [],
      notes: [`It reaches ${url} through gezel attach${certificate ? ', which pins the certificate' : ''}.`, ...notes],
    };
  }
  const howToTrust = remote.certificateVariable
    ? `Start ${title} with ${remote.certificateVariable}=${certificate} in its environment.`
    : `${title} has to trust ${certificate}; add it to your system's certificates.`;
  return {
    entryWith: (token) => ({ ...remote.fields, url, [remote.headersKey]: { Authorization: `Bearer ${token}` } }),
    settings: trust ? [trust] : [],
    notes: [`It connects to ${url}.`, ...(certificate && !trust ? [howToTrust] : []), ...notes],
  };
}

/** Nothing where the variable is taken, as by a company's certificate: it holds only one file. */
function claudeTrust(certificate: string, configs: ClientConfigs): Setting | undefined {
  const setting = { file: claudeSettingsFile(), keys: ['env', 'NODE_EXTRA_CA_CERTS'], value: certificate };
  const current = configs.at(setting.file).get(setting.keys) ?? process.env.NODE_EXTRA_CA_CERTS;
  return !current || current === certificate ? setting : undefined;
}
