import { redactSecretShapes } from '../../../policy/redaction.js';
import { relativeInside } from '../../../policy/wall.js';
import { shorten } from '../../../sdk/wording.js';
import { declarationsOf, workspaceRootOf } from '../../actions/servers/declarations.js';
import type { DeclaredServer } from '../../config/servers/declared-server.js';
import { showControlCharacters } from '../../pipeline/approval-text.js';
import type { Report } from '../command.js';
import type { Invocation } from '../invocation.js';
import { formatTable } from '../table.js';

export function listServers(invocation: Invocation): Report {
  const { servers, problems } = declarationsOf(invocation);
  const root = workspaceRootOf(invocation);
  const rows = servers.map(({ name, status, blocked, source, scope, target, summary }) => ({
    name,
    status,
    reason: blocked,
    type: target?.type,
    target: redactSecretShapes(summary),
    source,
    scope,
  }));
  const table = rows.map(({ name, status, source, target }) => [
    name,
    status,
    relativeInside(root, source) ?? source,
    shorten(target, 80),
  ]);
  const text = [
    formatTable(table, 'No servers are declared. Add some with: gezel mcp import FILE'),
    ...explainBlocked(servers),
  ];
  for (const problem of problems) process.stderr.write(`gezel: ${showControlCharacters(problem)}\n`);
  return { json: rows, text: showControlCharacters(text.join('\n')), failed: problems.length > 0 };
}

/** One line for each reason that the user can do something about, with the servers that it holds back. */
export function explainBlocked(servers: readonly DeclaredServer[]): string[] {
  const byReason = new Map<string, string[]>();
  for (const { name, status, blocked } of servers) {
    if (blocked && status !== 'self' && status !== 'disabled')
      byReason.set(blocked, [...(byReason.get(blocked) ?? []), name]);
  }
  return [...byReason].map(([reason, names]) => `${names.join(', ')}: ${reason}`);
}
