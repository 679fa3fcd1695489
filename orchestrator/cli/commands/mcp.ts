import { type Command, type Report, UsageError } from '../command.js';
import { type Invocation, oneOf } from '../invocation.js';
import { listServers } from '../servers/listing.js';

const actionNames = ['add', 'import', 'list', 'remove', 'login', 'logout', 'accept'] as const;

const actions: Record<(typeof actionNames)[number], (invocation: Invocation) => Report | Promise<Report>> = {
  add: async (invocation) => (await import('../servers/adding.js')).addServer(invocation),
  import: async (invocation) => (await import('../servers/importing.js')).importServers(invocation),
  list: listServers,
  remove,
  login: async (invocation) => (await import('../servers/signing-in.js')).signIn(invocation),
  logout: async (invocation) => (await import('../servers/signing-in.js')).signOut(invocation),
  accept: async (invocation) => (await import('./mcp-accept.js')).accept(invocation),
};

export const mcp: Command = {
  usage: [
    'mcp add [NAME]  Declare a well-known server, or list them; starts nothing',
    "mcp import FILE|-  Copy the servers from another client's config; starts nothing",
    '--dry-run  Only say what would be imported',
    'mcp list  List the third-party servers, and why one may not start',
    'mcp remove NAME  Remove an imported server and its stored values',
    'mcp login NAME  Sign in to a remote server with OAuth',
    'mcp logout NAME  Forget that login',
    "mcp accept [NAME]  Review a server's changed tools and read-only hints; needs a terminal",
  ],
  options: { 'dry-run': { type: 'boolean' } },
  maxArguments: 2,
  run(invocation) {
    const action = oneOf(invocation.positionals[0] ?? 'list', actionNames, 'gezel mcp');
    if (action !== 'import' && invocation.flag('dry-run'))
      throw new UsageError('--dry-run goes with gezel mcp import.');
    return actions[action](invocation);
  },
};

async function remove(invocation: Invocation): Promise<Report> {
  const name = invocation.argument(1, 'NAME');
  const { removeServer } = await import('../../actions/servers/removing.js');
  return { json: { removed: name }, text: await removeServer(invocation, name) };
}
