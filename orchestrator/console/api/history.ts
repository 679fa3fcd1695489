import { execFile } from 'node:child_process';
import type { HistoryEvent } from '../../../sdk/context.js';
import { ToolError } from '../../../sdk/errors.js';
import { count } from '../../../sdk/wording.js';
import { undoRecorded } from '../../pipeline/undoing.js';
import { callKinds } from '../../store/audit/records.js';
import type { AuditLog } from '../../store/audit-log.js';
import type { ToolTotals } from '../replies.js';
import { fileChangesOf } from './file-changes.js';
import { firstOf } from './first-of.js';
import type { HandlersOf } from './handlers.js';

const maxCounted = 5000;
const maxCallsOfRun = 2000;
const hourMs = 60 * 60_000;

export const historyHandlers: HandlersOf<'history'> = {
  'history.list'({ hours, allProjects, limit, ...given }, desk) {
    const filter = {
      ...given,
      projectOrNone: allProjects ? undefined : desk.workspace.project,
      from: hours === undefined ? undefined : new Date(Date.now() - hours * hourMs),
    };
    const events = firstOf(desk.services.store().audit.events(filter), maxCounted);
    return {
      events: events.slice(0, limit),
      hasMore: events.length > limit,
      totals: totalsByTool(events),
      totalsOfNewest: events.length === maxCounted ? maxCounted : undefined,
      callers: [...new Set(events.map(({ caller }) => caller))].sort(),
    };
  },

  async 'history.call'({ id }, { services }) {
    const [event] = services.store().audit.events({ id });
    if (!event) throw new ToolError(`The history has no ${id}.`, 'not-found');
    return { event, changes: await fileChangesOf(services, 'call', id) };
  },

  async 'history.run'({ id }, { services }) {
    const events = callsOfRun(services.store().audit, id);
    if (events.length === 0) throw new ToolError(`The history has no calls of ${id}.`, 'not-found');
    const startOf = ({ at, durationMs = 0 }: HistoryEvent): number => Date.parse(at) - durationMs;
    return {
      events: events.reverse().sort((left, right) => startOf(left) - startOf(right)),
      isCut: events.length >= maxCallsOfRun,
      changes: await fileChangesOf(services, 'run', id),
    };
  },

  async 'history.undo'({ owner, id }, { services }) {
    const { changes, warnings } = await undoRecorded(services, owner, id);
    return { message: [`Undid ${count(changes.length, 'change')}.`, ...warnings].join(' ') };
  },

  /** In a process of its own, since a long chain takes seconds and this one may be serving clients. */
  'history.verify': (_input, { services: { installation, home }, signal }) =>
    new Promise((resolve, reject) => {
      const options = { env: { ...process.env, GEZEL_HOME: home.path }, signal };
      execFile(
        process.execPath,
        [installation.entry, 'history', 'verify', '--json'],
        options,
        (_error, out, errors) => {
          if (out.trimEnd().endsWith('}')) resolve(JSON.parse(out));
          else reject(new ToolError(`The chain could not be checked. ${errors}`));
        },
      );
    }),
};

/** A script or chain has a run of its own, so the call that started this run and the runs that it started are added. */
function callsOfRun(audit: AuditLog, run: string): HistoryEvent[] {
  const calls = new Map<string | undefined, HistoryEvent>();
  let found = firstOf(audit.events({ run }), maxCallsOfRun);
  const starter = found.at(-1)?.parent;
  while (found.length > 0 && calls.size < maxCallsOfRun) {
    for (const event of found) calls.set(event.id, event);
    const children = firstOf(audit.events({ parents: found.map(({ id }) => id) }), maxCallsOfRun);
    found = children.filter(({ id }) => !calls.has(id));
  }
  const above = starter && !calls.has(starter) ? firstOf(audit.events({ id: starter }), 1) : [];
  return [...calls.values(), ...above];
}

function totalsByTool(events: readonly HistoryEvent[]): ToolTotals[] {
  const byTool = new Map<string, ToolTotals>();
  for (const { kind, tool, outcome, durationMs = 0 } of events) {
    // A call that had to ask is recorded again with its answer.
    if (!callKinds.includes(kind) || outcome === 'pending') continue;
    const totals = byTool.get(tool) ?? { tool, calls: 0, refusals: 0, errors: 0, timeMs: 0 };
    totals.calls++;
    totals.timeMs += durationMs;
    if (outcome === 'denied') totals.refusals++;
    if (outcome === 'error') totals.errors++;
    byTool.set(tool, totals);
  }
  return [...byTool.values()].sort((left, right) => right.calls - left.calls);
}
