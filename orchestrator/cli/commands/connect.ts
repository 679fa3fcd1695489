import { join } from 'node:path';
import { workspaceRootOf } from '../../actions/servers/declarations.js';
import { realFolder } from '../../host/workspaces.js';
import { showControlCharacters } from '../../pipeline/approval-text.js';
import { ClientConfigs, entryName } from '../clients/client-config.js';
import { formatOf } from '../clients/config-formats.js';
import { whatGoesRound } from '../clients/doctor.js';
import { mergedWith } from '../clients/entries.js';
import { issueToken, planForHttp, tokenNameOf, withdrawToken } from '../clients/http-plan.js';
import { type Client, type ClientId, clientIds, clients } from '../clients/known-clients.js';
import { type Move, moveServers, releaseServers } from '../clients/moving-servers.js';
import { ownToolSwitches } from '../clients/own-tools.js';
import { Reversal } from '../clients/reversal.js';
import { planForStdio } from '../clients/stdio-plan.js';
import { type Command, UsageError } from '../command.js';
import { type Invocation, oneOf } from '../invocation.js';

/** Stands for the token until everything else is known to work. */
const noToken = 'TOKEN';

export const connect: Command = {
  usage: [
    'connect CLIENT [TOOLSET…]  Add Gezel to a client’s config, with the options given',
    `--print  Show the entry and write nothing. CLIENT is one of ${clientIds.join(', ')}`,
    '--scope user|project  Which of its configs; default: user',
    '--tools core|all  As for serve',
    '--exclusive  Move its other servers behind Gezel, and turn its own tools off where it allows',
    '--http [PORT]  Use the HTTP gateway, with a named token; default: the running one, else 4747',
    '--no-tls  With --http: the gateway will serve plain HTTP',
    '--direct  With --http: write the address even if you must then make the client trust the certificate',
  ],
  options: {
    print: { type: 'boolean' },
    scope: { type: 'string' },
    tools: { type: 'string' },
    exclusive: { type: 'boolean' },
    http: { type: 'boolean' },
    'no-tls': { type: 'boolean' },
    direct: { type: 'boolean' },
  },
  maxArguments: Number.POSITIVE_INFINITY,
  async run(invocation) {
    const { services } = invocation;
    const { id, client, path } = targetOf(invocation);
    checkOptions(invocation);
    const isHttp = invocation.flag('http');
    const keys = [client.section, entryName];
    const configs = new ClientConfigs();
    const config = invocation.flag('print') ? undefined : configs.at(path);
    const plan = await (isHttp ? planForHttp(invocation, id, configs) : planForStdio(invocation, id));
    if (!config) {
      const shown = plan.entryWith(noToken);
      return { json: { [client.section]: { [entryName]: shown } }, text: formatOf(path).setAt('', keys, shown) };
    }

    const entry = mergedWith(config.get(keys), plan.entryWith(noToken));
    config.set(keys, entry);
    const reversal = new Reversal(services, path, configs);
    const isExclusive = invocation.flag('exclusive');
    for (const setting of [...plan.settings, ...(isExclusive ? ownToolSwitches(id) : [])]) reversal.apply(setting);
    const move = isExclusive ? await moveServers(invocation, config, client.section, reversal) : undefined;
    const goesRound = isExclusive ? whatGoesRound(id, workspaceRootOf(invocation), configs) : [];
    if (isHttp) config.set(keys, mergedWith(entry, plan.entryWith(issueToken(invocation, id))));
    config.holdsToken = isHttp;
    const backups = reversal.save();
    if (!isHttp && path === client.userFile()) withdrawToken(services, id);

    const changed = backups.size > 0;
    const lines = [
      changed
        ? `Added Gezel to ${client.title} in ${path}. Restart ${client.title} to load it.`
        : `${client.title} is already connected in ${path}.`,
      ...describeBackups(backups, path),
      ...plan.notes,
      ...(move ? describeMove(id, move) : []),
      ...goesRound,
    ];
    const json = { client: id, path, changed, backup: backups.get(path), entry, ...(move && { ...move, goesRound }) };
    return { json, text: showControlCharacters(lines.join('\n')) };
  },
};

export const disconnect: Command = {
  usage: [
    'disconnect CLIENT  Remove Gezel from a client’s config, and take back what --exclusive and --http did',
    '--scope user|project  Which of its configs; default: user',
  ],
  options: { scope: { type: 'string' } },
  maxArguments: 1,
  async run(invocation) {
    const { services } = invocation;
    const { id, client, path } = targetOf(invocation);
    const configs = new ClientConfigs();
    const reversal = new Reversal(services, path, configs);
    const config = configs.at(path);
    reversal.takeBack();
    config.set([client.section, entryName], undefined);
    const backups = configs.save();
    await releaseServers(invocation, reversal);
    reversal.forget();
    const isRevoked = path === client.userFile() && withdrawToken(services, id);

    const changed = backups.size > 0;
    const lines = [
      changed ? `Removed Gezel from ${path}.` : `Gezel is not in ${path}.`,
      ...describeBackups(backups, path),
      ...(reversal.isEmpty ? [] : [`${client.title} has its own servers and settings back.`]),
      ...(isRevoked ? [`Revoked the token ${tokenNameOf(id)}.`] : []),
    ];
    return { json: { client: id, path, changed, backup: backups.get(path) }, text: lines.join('\n') };
  },
};

function targetOf(invocation: Invocation): { id: ClientId; client: Client; path: string } {
  const id = oneOf(invocation.argument(0, `CLIENT (${clientIds.join(', ')})`), clientIds, 'CLIENT');
  const client = clients[id];
  if (invocation.choice('scope', ['user', 'project']) !== 'project') return { id, client, path: client.userFile() };
  if (!client.projectFile) throw new UsageError(`${client.title} has no project config.`);
  return { id, client, path: join(invocation.folder ?? realFolder('.'), client.projectFile) };
}

function checkOptions(invocation: Invocation): void {
  const given = (...names: string[]): string | undefined => names.find((name) => invocation.flag(name));
  const stray = !given('http') && given('no-tls', 'direct');
  if (stray) throw new UsageError(`--${stray} goes with --http.`);
  const personal = invocation.text('scope') === 'project' && given('http', 'exclusive');
  if (personal) throw new UsageError(`--${personal} is for your own config, not for one that a project shares.`);
  if (given('print') && given('exclusive'))
    throw new UsageError('--print shows only the entry. Leave out --exclusive.');
  if (given('http') && (invocation.allowed.size > 0 || invocation.text('tools')))
    throw new UsageError('With --http, --allow and --tools belong to the gateway. Give them to gezel serve --http.');
}

function describeBackups(backups: ReadonlyMap<string, string | undefined>, main: string): string[] {
  return [...backups].flatMap(([path, backup]) => [
    ...(path === main ? [] : [`Changed ${path} too.`]),
    ...(backup ? [`The earlier file is kept as ${backup}.`] : []),
  ]);
}

function describeMove(id: ClientId, { moved, left, blocked }: Move): string[] {
  return [
    ...(moved.length > 0 ? [`Moved behind Gezel: ${moved.join(', ')}.`] : []),
    ...(blocked ? [blocked] : []),
    ...left.map(({ name, reason }) => `Did not move ${name}: ${reason}`),
    ...(ownToolSwitches(id).length > 0 ? ['Its own file, shell and web tools are off.'] : []),
  ];
}
