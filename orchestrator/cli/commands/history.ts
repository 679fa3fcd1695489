import { once } from 'node:events';
import type { HistoryEvent } from '../../../sdk/context.js';
import { ToolError } from '../../../sdk/errors.js';
import { count, shorten } from '../../../sdk/wording.js';
import { callKinds, toEvent } from '../../store/audit/records.js';
import type { Command, Report } from '../command.js';
import { type Invocation, oneOf } from '../invocation.js';
import { formatTable } from '../table.js';

const defaultLimit = 50;

export const history: Command = {
  usage: [
    'history  Show recent calls, newest first; with --workspace, only that project’s',
    `--limit N  How many; default ${defaultLimit}`,
    '--run ID  Only the calls of one run',
    '--all  Also approvals, undos and other things that you did',
    'history verify  Check the audit chain and print its head',
    '--head HEAD  Also check that it still contains a head that you noted earlier',
    'history export  Print every record as JSON Lines',
  ],
  options: { limit: { type: 'string' }, run: { type: 'string' }, all: { type: 'boolean' }, head: { type: 'string' } },
  maxArguments: 1,
  run(invocation) {
    const action = oneOf(invocation.positionals[0] ?? 'list', ['list', 'verify', 'export'], 'gezel history');
    return { list, verify, export: exportAll }[action](invocation);
  },
};

function list(invocation: Invocation): Report {
  const limit = invocation.integer('limit', 1) ?? defaultLimit;
  const filter = {
    project: invocation.text('workspace') && invocation.workspace.project,
    run: invocation.text('run'),
    kinds: invocation.flag('all') ? undefined : callKinds,
  };
  const events: HistoryEvent[] = [];
  for (const event of invocation.services.store().audit.events(filter)) if (events.push(event) === limit) break;
  const rows = events.map((event) => [
    new Date(event.at).toLocaleString('sv'),
    event.id,
    event.run ?? '',
    event.caller,
    event.tool,
    event.outcome,
    shorten(event.summary ?? JSON.stringify(event.arguments) ?? '', 80),
  ]);
  return { json: events, text: formatTable(rows, 'No calls yet.') };
}

function verify(invocation: Invocation): Report {
  const status = invocation.services.store().audit.verify(invocation.text('head'));
  if (status.ok)
    return { json: status, text: `The chain is whole: ${count(status.records, 'record')}. Head: ${status.head}` };
  if (!invocation.flag('json')) throw new ToolError(`The audit chain is broken: ${status.problem}.`);
  return { json: status, text: status.problem, failed: true };
}

async function exportAll({ services }: Invocation): Promise<undefined> {
  for (const row of services.store().audit.rows()) {
    const record = {
      seq: row.seq,
      ...toEvent(row),
      intent: row.intent ?? undefined,
      payloadHash: row.payload_hash,
      link: row.link,
    };
    if (!process.stdout.writable) break;
    if (!process.stdout.write(`${JSON.stringify(record)}\n`)) await once(process.stdout, 'drain').catch(() => {});
  }
  return undefined;
}
