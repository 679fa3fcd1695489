import { join } from 'node:path';
import { messageOf } from '../../../sdk/errors.js';
import { realFolder } from '../../host/workspaces.js';
import { canonicalJson } from '../../pipeline/consent.js';
import { ClientConfig, entryName } from '../clients/client-config.js';
import { type ConfigValue, formatOf } from '../clients/config-formats.js';
import { type Client, type ClientId, clientIds, clients } from '../clients/known-clients.js';
import { type Command, UsageError } from '../command.js';
import { type Invocation, oneOf } from '../invocation.js';
import { hasTerminal, Terminal } from '../terminal.js';
import { listings, namedToolsets } from './serve.js';

interface Choices {
  readonly folder?: string;
  readonly allowed: readonly string[];
}

export const connect: Command = {
  usage: [
    'connect CLIENT [TOOLSET…]  Add Gezel to a client’s config, with the options given',
    `--print  Show the entry and write nothing. CLIENT is one of ${clientIds.join(', ')}`,
    '--scope user|project  Which of its configs; default: user',
    '--tools core|all  As for serve',
  ],
  options: { print: { type: 'boolean' }, scope: { type: 'string' }, tools: { type: 'string' } },
  maxArguments: Number.POSITIVE_INFINITY,
  async run(invocation) {
    const { id, client, path } = targetOf(invocation);
    const config = invocation.flag('print') ? undefined : new ClientConfig(path, client.section);
    const given = { folder: invocation.text('workspace') && invocation.folder, allowed: [...invocation.allowed] };
    const choices = id === 'claude-desktop' ? await chooseForDesktop(invocation, given) : given;
    const ours = entryFor(invocation, client, choices);
    if (!config) {
      return {
        json: { [client.section]: { [entryName]: ours } },
        text: formatOf(path).setEntry('', client.section, entryName, ours),
      };
    }

    const entry = mergedWith(config.entry, ours);
    const changed = canonicalJson(entry) !== canonicalJson(config.entry);
    const backup = changed ? config.save(entry) : undefined;
    const lines = [
      changed
        ? `Added Gezel to ${client.title} in ${path}. Restart ${client.title} to load it.`
        : `${client.title} is already connected in ${path}.`,
      ...(backup ? [`The earlier file is kept as ${backup}.`] : []),
      `Workspace: ${choices.folder ?? (id === 'claude-desktop' ? "Gezel's own default folder; name yours with --workspace" : 'the folder that it is started in')}.`,
      choices.allowed.includes('write')
        ? 'Edits are allowed without asking, and gezel undo reverses them.'
        : 'Edits ask first.',
    ];
    return { json: { client: id, path, changed, backup, entry }, text: lines.join('\n') };
  },
};

export const disconnect: Command = {
  usage: [
    'disconnect CLIENT  Remove Gezel from a client’s config',
    '--scope user|project  Which of its configs; default: user',
  ],
  options: { scope: { type: 'string' } },
  maxArguments: 1,
  run(invocation) {
    const { id, client, path } = targetOf(invocation);
    const config = new ClientConfig(path, client.section);
    if (!config.entry) return { json: { client: id, path, changed: false }, text: `Gezel is not in ${path}.` };
    const backup = config.save(undefined);
    return {
      json: { client: id, path, changed: true, backup },
      text: `Removed Gezel from ${path}. The earlier file is kept as ${backup}.`,
    };
  },
};

function targetOf(invocation: Invocation): { id: ClientId; client: Client; path: string } {
  const id = oneOf(invocation.argument(0, `CLIENT (${clientIds.join(', ')})`), clientIds, 'CLIENT');
  const client = clients[id];
  if (invocation.choice('scope', ['user', 'project']) !== 'project') return { id, client, path: client.userFile() };
  if (!client.projectFile) throw new UsageError(`${client.title} has no project config.`);
  return { id, client, path: join(invocation.folder ?? realFolder('.'), client.projectFile) };
}

/** Claude Desktop has no current folder and cannot ask its user anything, so both are settled now. */
async function chooseForDesktop(invocation: Invocation, given: Choices): Promise<Choices> {
  const suggested = invocation.folder;
  if (!hasTerminal() || invocation.flag('print')) return { ...given, folder: suggested };
  return Terminal.use('Choosing a folder', async (terminal) => {
    let { folder } = given;
    while (folder === undefined) {
      const answer = await terminal.ask(`Which folder may Claude Desktop work in? [${suggested ?? "Gezel's own"}]`);
      if (answer === '') break;
      try {
        folder = realFolder(answer.replace(/^(["'])(.*)\1$/, '$2'));
      } catch (error) {
        terminal.show(messageOf(error));
      }
    }
    const question = 'Allow it to write there without asking? Otherwise each edit needs gezel approve in a terminal.';
    const grantsWrites = given.allowed.length === 0 && (await terminal.confirm(question));
    return { folder: folder ?? suggested, allowed: grantsWrites ? ['write'] : given.allowed };
  });
}

/** Paths are absolute, since clients start servers with another PATH and folder. */
function entryFor(invocation: Invocation, client: Client, { folder, allowed }: Choices): ConfigValue {
  const { services, positionals } = invocation;
  const options = {
    workspace: folder,
    role: invocation.text('role'),
    allow: allowed.join(','),
    tools: invocation.choice('tools', listings),
  };
  return {
    ...client.extraFields,
    command: process.execPath,
    args: [
      services.installation.entry,
      'serve',
      ...(namedToolsets({ services, positionals: positionals.slice(1) }) ?? []),
      ...Object.entries(options).flatMap(([name, value]) => (value ? [`--${name}`, value] : [])),
    ],
    ...(services.home.isCustom && { env: { GEZEL_HOME: services.home.path } }),
  };
}

/** What the user added to an earlier entry of ours, such as a timeout or a variable, stays. */
function mergedWith(earlier: ConfigValue | undefined, ours: ConfigValue): ConfigValue {
  if (!earlier?.command) return ours;
  const { GEZEL_HOME: _replaced, ...variables } = Object(earlier.env);
  const env = { ...variables, ...Object(ours.env) };
  const { env: _merged, ...fields } = { ...ours, ...earlier, command: ours.command, args: ours.args, env };
  return Object.keys(env).length > 0 ? { ...fields, env } : fields;
}
