import { count } from '../../../sdk/wording.js';
import { recordUserAction } from '../../actions/record.js';
import { declarationsOf, requireServer } from '../../actions/servers/declarations.js';
import { awaitsTrust, describeDeclaration, trustServers } from '../../actions/servers/trusting.js';
import { showControlCharacters } from '../../pipeline/approval-text.js';
import { type Command, type Report, UsageError } from '../command.js';
import type { Invocation } from '../invocation.js';
import { explainBlocked } from '../servers/listing.js';
import { Terminal } from '../terminal.js';

export const trust: Command = {
  usage: [
    "trust [NAME]  Review and trust the servers that the workspace's files declare; needs a terminal",
    '--revoke  Trust none of them any more',
  ],
  options: { revoke: { type: 'boolean' } },
  maxArguments: 1,
  run(invocation) {
    if (invocation.allowed.size > 0) throw new UsageError('gezel trust takes no --allow.');
    return invocation.flag('revoke')
      ? revoke(invocation)
      : Terminal.use('gezel trust', (terminal) => review(invocation, terminal));
  },
};

async function review(invocation: Invocation, terminal: Terminal): Promise<Report> {
  const {
    services,
    workspace,
    positionals: [name],
  } = invocation;
  const { servers, problems } = declarationsOf(invocation);
  for (const problem of problems) terminal.show(showControlCharacters(problem));
  const waiting = (name === undefined ? servers : [requireServer(invocation, name)]).filter(awaitsTrust);
  if (waiting.length === 0)
    return {
      json: { trusted: [] },
      text: `Nothing in ${workspace.root} waits for trust.`,
      failed: problems.length > 0,
    };

  for (const server of waiting) terminal.show(`\n${describeDeclaration(server)}`);
  terminal.show('\nA server runs with your authority, and can read and change whatever you can.');
  if (!(await terminal.confirm(`Trust ${count(waiting.length, 'server')}?`)))
    return { json: { trusted: [] }, text: 'Nothing was trusted.', failed: true };

  const trusted = waiting.map((server) => server.name);
  const summary = trustServers(services, workspace, waiting);
  const stillBlocked = explainBlocked(
    declarationsOf(invocation).servers.filter((server) => trusted.includes(server.name)),
  );
  return { json: { trusted }, text: showControlCharacters([summary, ...stillBlocked].join('\n')) };
}

function revoke({ services, workspace, positionals }: Invocation): Report {
  if (positionals.length > 0) throw new UsageError('--revoke applies to the whole workspace, and takes no NAME.');
  services.declaredServers().trust.revoke(workspace.root);
  const summary = `No server that ${workspace.root} declares is trusted any more.`;
  recordUserAction(services, { kind: 'server.distrusted', tool: 'trust', project: workspace.project, summary });
  return { json: { revoked: workspace.root }, text: summary };
}
