import { shortestCredential } from '../../../policy/redaction.js';
import { ToolError } from '../../../sdk/errors.js';
import { parseHttpUrl } from '../../../sdk/net.js';
import { maxSecretBytes, type SecretGrant } from '../../host/secrets/secrets.js';
import { type Command, type Report, UsageError } from '../command.js';
import { type Invocation, oneOf } from '../invocation.js';
import { readHiddenLine, readText } from '../standard-input.js';
import { formatTable } from '../table.js';
import { hasTerminal } from '../terminal.js';
import { recordUserAction } from '../user-actions.js';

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
  if (!/^\w[\w.-]{0,199}$/.test(name))
    throw new UsageError(
      "A secret's name has only letters, digits, dots, dashes and underscores. Its value comes from stdin.",
    );
  const typed = hasTerminal()
    ? await readHiddenLine(`Value of ${name} (not shown):`)
    : await readText(process.stdin, maxSecretBytes, 'The value');
  const value = typed.replace(/(\r?\n)+$/, '');
  if (value.trim() === '')
    throw new ToolError(`No value was given, so ${name} is unchanged. Pipe the value in, or type it at a terminal.`);
  invocation.services.secrets().set(name, value);
  const caveat =
    value.length < shortestCredential
      ? ` It is shorter than ${shortestCredential} characters, so it will not be masked.`
      : '';
  return done(invocation, 'secret.stored', `Stored ${name}.${caveat}`, { stored: name });
}

function list({ services }: Invocation): Report {
  const secrets = services
    .secrets()
    .list()
    .map(({ name, updatedAt, masked, grants }) => ({ name, updatedAt, masked, grants }));
  secrets.sort((left, right) => left.name.localeCompare(right.name));
  const rows = secrets.map(({ name, updatedAt, masked, grants }) => [
    name,
    updatedAt.slice(0, 10),
    masked ? 'masked' : 'not masked',
    grants.map(describeGrant).join('; '),
  ]);
  return { json: secrets, text: formatTable(rows, 'No secrets. Store one with: gezel secret set NAME') };
}

function remove(invocation: Invocation): Report {
  const secrets = invocation.services.secrets();
  const { name } = secrets.require(invocation.argument(1, 'NAME'));
  secrets.remove([name]);
  return done(invocation, 'secret.removed', `Removed ${name}.`, { removed: name });
}

async function changeGrant(invocation: Invocation, isGiven: boolean): Promise<Report> {
  const secrets = invocation.services.secrets();
  const name = invocation.argument(1, 'NAME');
  const grant = { project: invocation.workspace.project, origin: await originOption(invocation) };
  if (!isGiven && secrets.info(name) && !secrets.isGranted(name, grant))
    throw new ToolError(`${name} is not granted to ${describeGrant(grant)}. gezel secret list shows its grants.`);
  secrets.setGrant(name, grant, isGiven);
  const summary = `${name} is ${isGiven ? 'now' : 'no longer'} granted to ${describeGrant(grant)}.`;
  return done(invocation, isGiven ? 'secret.granted' : 'secret.revoked', summary, { name, ...grant, granted: isGiven });
}

async function originOption(invocation: Invocation): Promise<string | undefined> {
  const text = invocation.text('origin');
  if (text === undefined) return undefined;
  const { canCarrySecret } = await import('../../host/net/credential.js');
  const url = parseHttpUrl(text.includes('://') ? text : `https://${text}`);
  if (url.hostname.includes('*')) throw new UsageError('--origin takes one host, with no wildcard.');
  if (!canCarrySecret(url))
    throw new ToolError('A secret is sent only over HTTPS, or to this machine. Give an https:// origin.');
  return url.origin;
}

function describeGrant({ project, origin }: SecretGrant): string {
  return origin ? `the project ${project}, for ${origin}` : `the servers that the project ${project} declares`;
}

function done({ services }: Invocation, kind: string, summary: string, json: object): Report {
  recordUserAction(services, { kind, tool: 'secret', summary });
  return { json, text: summary };
}
