import { sha256 } from '../../../policy/audit-chain.js';
import { credentialsIn } from '../../../policy/credentials.js';
import { parseEntry, type ServerEntry, type Target } from '../../../registry/servers/entry.js';
import { summaryOf } from '../../../registry/servers/target-texts.js';
import { messageOf, ToolError } from '../../../sdk/errors.js';
import type { SecretInfo } from '../../host/secrets/secrets.js';
import type { Services } from '../../pipeline/services.js';
import type { DeclaredServer, Launch, ServerStatus } from './declared-server.js';
import { inWorkspace, isThisGezel, selfExplanation, toLaunch } from './launch.js';
import type { Variables } from './variables.js';

/** An entry as its file has it. */
export interface Written extends Pick<DeclaredServer, 'name' | 'source' | 'scope'> {
  readonly entry: unknown;
}

/** What one workspace's entries are judged by. */
export interface Surroundings {
  readonly services: Pick<Services, 'home' | 'installation' | 'credentials' | 'secrets' | 'workspaces'>;
  readonly variables: Variables;
  /** Why no server may start, if none may. */
  readonly off?: string;
  isTrusted(hash: string): boolean;
  secretInfo(name: string): SecretInfo | undefined;
  envFile(path: string): Readonly<Record<string, string>>;
}

/** What can be found out about an entry without the key to the secrets. */
interface Inspection {
  readonly fromEnvFile: Readonly<Record<string, string>>;
  readonly secrets: readonly SecretInfo[];
  readonly origin?: string;
}

export function declare(written: Written, surroundings: Surroundings): DeclaredServer {
  const { name, source, scope } = written;
  const { services, variables } = surroundings;
  let entry: ServerEntry | undefined;
  let inspection: Inspection | undefined;
  let flaw: string | undefined;
  try {
    entry = parseEntry(written.entry);
    inspection = inspect(entry.target, surroundings);
    if (scope === 'project') requireGrants(inspection, surroundings);
  } catch (error) {
    flaw = messageOf(error);
  }
  const hash = sha256(JSON.stringify([name, written.entry, inspection?.fromEnvFile ?? {}]));
  const [status, blocked] = ((): [ServerStatus, string?] => {
    if (entry && isThisGezel(entry.target, services.home, variables.workspaceRoot)) return ['self', selfExplanation];
    if (entry?.disabled) return ['disabled', `It is disabled in ${source}.`];
    if (flaw !== undefined) return ['skipped', flaw];
    if (surroundings.off) return ['off', surroundings.off];
    if (scope === 'home' || surroundings.isTrusted(hash)) return ['ready'];
    const command = services.installation.commandLine(services.home, ['trust', '--workspace', variables.workspaceRoot]);
    return [
      'untrusted',
      `Its entry in ${source} is new or changed, and not trusted yet. The user can review it with: ${command}`,
    ];
  })();

  return {
    ...entry?.options,
    name,
    source,
    scope,
    hash,
    revision: [hash, ...(inspection?.secrets ?? []).map(({ updatedAt }) => updatedAt)].join(' '),
    summary: entry ? summaryOf(entry.target) : '',
    target: entry?.target,
    status,
    blocked,
    resolve() {
      if (status !== 'ready' || !entry || !inspection)
        throw new ToolError(`${name} cannot be used. ${blocked}`, 'denied');
      return launchOf(entry.target, inspection, surroundings);
    },
  };
}

function inspect(target: Target, { variables, secretInfo, envFile }: Surroundings): Inspection {
  const secrets = new Set<SecretInfo>();
  const { target: filled } = variables.fill(target, (name) => {
    const info = secretInfo(name);
    if (info) secrets.add(info);
    return info && '<secret>';
  });
  if (filled.type === 'stdio') {
    const fromEnvFile = filled.envFile ? envFile(inWorkspace(filled.envFile, variables.workspaceRoot)) : {};
    return { fromEnvFile, secrets: [...secrets] };
  }
  // A secret in the host could lead anywhere, so such an address has no origin that can be granted.
  const isHostKnown = !/^([a-z]+:\/\/)?[^/?#]*<secret>/i.test(filled.url);
  if (isHostKnown) toLaunch(filled, variables.workspaceRoot, {});
  return { fromEnvFile: {}, secrets: [...secrets], origin: isHostKnown ? new URL(filled.url).origin : undefined };
}

/** Anyone who can commit to a project can write its files, so these get no stored secret for the asking. */
function requireGrants({ secrets, origin }: Inspection, { services, variables }: Surroundings): void {
  if (secrets.length === 0) return;
  const { project } = services.workspaces().open(variables.workspaceRoot);
  const ungranted = secrets.find(
    ({ grants }) => !grants.some((grant) => grant.project === project && (grant.origin ?? origin) === origin),
  );
  if (!ungranted) return;
  const args = [
    'secret',
    'grant',
    ungranted.name,
    ...(origin ? ['--origin', origin] : []),
    '--workspace',
    variables.workspaceRoot,
  ];
  throw new ToolError(
    `The secret ${ungranted.name} is not granted to this project. The user can grant it with: ${services.installation.commandLine(services.home, args)}`,
  );
}

function launchOf(target: Target, { fromEnvFile }: Inspection, { services, variables }: Surroundings): Launch {
  const filled = variables.fill(target, (name) => services.secrets().get(name));
  const launch = toLaunch(filled.target, variables.workspaceRoot, fromEnvFile);
  const values = Object.entries(launch.type === 'stdio' ? launch.env : { ...launch.headers, url: launch.url });
  const credentials = [...filled.credentials, ...values.flatMap(([name, value]) => credentialsIn(name, value))];
  for (const credential of credentials) services.credentials.add(credential);
  return launch;
}
