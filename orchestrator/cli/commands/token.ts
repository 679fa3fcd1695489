import { createToken, revokeToken } from '../../actions/tokens.js';
import { log } from '../../log.js';
import { type Command, type Report, UsageError } from '../command.js';
import { type Invocation, oneOf } from '../invocation.js';
import { formatTable } from '../table.js';

export const token: Command = {
  usage: [
    'token create NAME  Make an HTTP token for --role and --workspace; it is shown once',
    'token list  List the named tokens',
    'token revoke NAME  End a token at once',
  ],
  maxArguments: 2,
  run(invocation) {
    const action = oneOf(invocation.argument(0, 'create, list or revoke'), ['create', 'list', 'revoke'], 'gezel token');
    return { create, list, revoke }[action](invocation);
  },
};

function create(invocation: Invocation): Report {
  const name = invocation.argument(1, 'NAME');
  if (invocation.allowed.size > 0)
    throw new UsageError('A token carries no grants. Use a rule for its role, or gezel serve --allow.');
  const { role, workspace, services } = invocation;
  const details = { name, role, workspace: workspace.root };
  const secret = createToken(services, name, role, workspace);
  if (!invocation.flag('json'))
    log(`The token ${name} has the role ${role} in ${workspace.root}. It is shown only now.`);
  return { json: { ...details, token: secret }, text: secret };
}

function list({ services }: Invocation): Report {
  const tokens = services.store().tokens.list();
  return {
    json: tokens,
    text: formatTable(
      tokens.map(({ name, role, workspace }) => [name, role, workspace]),
      'No named tokens.',
    ),
  };
}

function revoke(invocation: Invocation): Report {
  const name = invocation.argument(1, 'NAME');
  return { json: { revoked: name }, text: revokeToken(invocation.services, name) };
}
