import {
  changeSecretGrant,
  checkSecretName,
  describeSecretGrant,
  listSecrets,
  parseSecretOrigin,
  removeSecret,
  storeSecret,
} from '../../actions/secrets.js';
import { maxSecretBytes } from '../../host/secrets/secrets.js';
import { type Command, type Report, UsageError } from '../command.js';
import { type Invocation, oneOf } from '../invocation.js';
import { readHiddenLine, readText } from '../standard-input.js';
import { formatTable } from '../table.js';
import { hasTerminal } from '../terminal.js';

export const secret: Command = {
  usage: [
    'secret set NAME  Store a secret; its value comes from stdin or a hidden prompt',
    'secret list  List the names and grants, never the values',
    'secret remove NAME  Delete a secret and its grants',
    "secret grant NAME  Let this project's mcp.json files name a secret",
    '--origin URL  Instead, let this project send it to that origin only',
    'secret revoke NAME  Take that grant back; also takes --origin',
  ],
  options: { origin: { type: 'string' } },
  // A third is refused below, since the usual error would print what is probably the value.
  maxArguments: Number.POSITIVE_INFINITY,
  run(invocation) {
    const action = oneOf(
      invocation.positionals[0] ?? 'list',
      ['set', 'list', 'remove', 'grant', 'revoke'],
      'gezel secret',
    );
    if (invocation.positionals.length > 2)
      throw new UsageError(
        'gezel secret takes one NAME. A value comes from stdin, which keeps it out of your shell history.',
      );
    if (action === 'grant' || action === 'revoke') return changeGrant(invocation, action === 'grant');
    if (invocation.text('origin')) throw new UsageError('--origin goes with gezel secret grant.');
    return { set, list, remove }[action](invocation);
  },
};

async function set(invocation: Invocation): Promise<Report> {
  const name = invocation.argument(1, 'NAME');
  checkSecretName(name);
  const typed = hasTerminal()
    ? await readHiddenLine(`Value of ${name} (not shown):`)
    : await readText(process.stdin, maxSecretBytes, 'The value');
  return { json: { stored: name }, text: storeSecret(invocation.services, name, typed) };
}

function list({ services }: Invocation): Report {
  const secrets = listSecrets(services);
  const rows = secrets.map(({ name, updatedAt, masked, grants }) => [
    name,
    updatedAt.slice(0, 10),
    masked ? 'masked' : 'not masked',
    grants.map(describeSecretGrant).join('; '),
  ]);
  return { json: secrets, text: formatTable(rows, 'No secrets. Store one with: gezel secret set NAME') };
}

function remove(invocation: Invocation): Report {
  const name = invocation.argument(1, 'NAME');
  return { json: { removed: name }, text: removeSecret(invocation.services, name) };
}

async function changeGrant(invocation: Invocation, isGiven: boolean): Promise<Report> {
  const name = invocation.argument(1, 'NAME');
  const grant = { project: invocation.workspace.project, origin: await parseSecretOrigin(invocation.text('origin')) };
  const text = changeSecretGrant(invocation.services, name, grant, isGiven);
  return { json: { name, ...grant, granted: isGiven }, text };
}
