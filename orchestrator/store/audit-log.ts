import { chainLink, chainStart, sha256 } from '../../policy/audit-chain.js';
import type { CallOutcome, HistoryEvent } from '../../sdk/context.js';
import type { SqlValue } from '../../sdk/databases.js';
import { retentionMs } from './retention-limits.js';
import type { Database } from './sqlite.js';

export type AuditEntry = Omit<HistoryEvent, 'at'> & {
  /** The record, written before the call ran, that this one completes. */
  readonly intent?: number;
};

export interface AuditFilter {
  readonly id?: string;
  readonly project?: string;
  /** That project's records, and those that belong to no project. */
  readonly projectOrNone?: string;
  readonly caller?: string;
  readonly tool?: string;
  readonly parents?: readonly string[];
  readonly outcome?: CallOutcome;
  /** Only this many of the newest records are looked at. */
  readonly amongNewest?: number;
  readonly run?: string;
  readonly kinds?: readonly string[];
  readonly from?: Date;
  readonly to?: Date;
  readonly text?: string;
  /** Only records past this position. */
  readonly after?: number;
}

export interface AuditRow {
  seq: number;
  at: number;
  id: string;
  kind: string;
  tool: string;
  caller: string;
  project: string | null;
  run: string | null;
  parent: string | null;
  outcome: CallOutcome;
  duration_ms: number | null;
  intent: number | null;
  payload: string | null;
  payload_hash: string;
  link: string;
}

export type ChainStatus = { ok: true; records: number; head: string } | { ok: false; problem: string };

/** The kinds of event that are tool calls. */
export const callKinds = ['tool.called', 'tool.gated', 'tool.observed', 'workspace.write'];

const pageRows = 500;

const lastLink = `coalesce((SELECT link FROM audit ORDER BY seq DESC LIMIT 1), '')`;
/** The last value is the link that the record was chained to. */
const insertIfNext = `INSERT INTO audit (seq, at, id, kind, tool, caller, project, run, parent, outcome, duration_ms,
  intent, payload_hash, payload, link) SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ? WHERE ${lastLink} = ?`;

interface Head {
  readonly seq: number;
  readonly link: string;
}

/** Records of all processes in one keyed hash chain. */
export class AuditLog {
  private lastAppended?: Head;

  constructor(
    private readonly database: Database,
    private readonly key: Buffer,
  ) {}

  get length(): number {
    return this.head().seq;
  }

  /** Returns the record's position in the chain. */
  append(entry: AuditEntry): number {
    const { summary, paths, approval, irreversible } = entry;
    const payload = JSON.stringify({ summary, arguments: entry.arguments, paths, approval, irreversible });
    const record = {
      at: Date.now(),
      id: entry.id,
      kind: entry.kind,
      tool: entry.tool.toWellFormed(),
      caller: entry.caller.toWellFormed(),
      project: entry.project ?? null,
      run: entry.run ?? null,
      parent: entry.parent ?? null,
      outcome: entry.outcome,
      duration_ms: entry.durationMs ?? null,
      intent: entry.intent ?? null,
      payload_hash: sha256(payload),
    };
    const insertAfter = (head: Head): Head | undefined => {
      const fields = chainedFields(head.seq + 1, record);
      const link = chainLink(this.key, head.link, fields);
      return this.database.run(insertIfNext, ...fields, payload, link, head.link) > 0
        ? { seq: head.seq + 1, link }
        : undefined;
    };
    // Usually no other process has appended since our last record, and one statement does it.
    const head =
      (this.lastAppended && insertAfter(this.lastAppended)) ??
      this.database.transaction(() => insertAfter(this.head()));
    if (!head) throw new Error('The audit chain moved during a transaction.');
    this.lastAppended = head;
    return head.seq;
  }

  /** Newest first, one event for each call. An intent that no outcome followed shows as `unknown`. */
  *events(filter: AuditFilter): Generator<HistoryEvent> {
    const { where, values } = toConditions(filter);
    const sql = `SELECT * FROM audit AS record WHERE seq < ? ${where}
      AND (outcome != 'unknown' OR NOT EXISTS (SELECT 1 FROM audit WHERE intent = record.seq))
      ORDER BY seq DESC LIMIT ?`;
    let before = Number.MAX_SAFE_INTEGER;
    for (let size = 32; ; size = pageRows) {
      const rows = this.database.all<AuditRow>(sql, before, ...values, size);
      yield* rows.map(toEvent);
      if (rows.length < size) return;
      before = rows.at(-1)?.seq ?? 0;
    }
  }

  /** Every record as stored, oldest first. */
  *rows(): Generator<AuditRow> {
    for (let after = 0; ; ) {
      const rows = this.database.all<AuditRow>(
        'SELECT * FROM audit WHERE seq > ? ORDER BY seq LIMIT ?',
        after,
        pageRows,
      );
      yield* rows;
      if (rows.length < pageRows) return;
      after = rows.at(-1)?.seq ?? 0;
    }
  }

  /** `knownHead` is a head from an earlier check. It exposes a chain that was rebuilt with the key. */
  verify(knownHead?: string): ChainStatus {
    const expected = this.head().seq;
    let previous = { seq: 0, link: chainStart };
    let passedKnownHead = knownHead === undefined;
    for (const row of this.rows()) {
      const problem = this.problemWith(row, previous);
      if (problem) return { ok: false, problem };
      passedKnownHead ||= knownHead === `${row.seq}:${row.link}`;
      previous = row;
    }
    if (previous.seq < expected) return { ok: false, problem: `records after ${previous.seq} are missing` };
    if (!passedKnownHead) return { ok: false, problem: `the chain does not contain the head ${knownHead}` };
    return { ok: true, records: previous.seq, head: `${previous.seq}:${previous.link}` };
  }

  private problemWith(row: AuditRow, previous: Head): string | undefined {
    if (row.seq !== previous.seq + 1) return `record ${previous.seq + 1} is missing`;
    const mayBeExpired = row.at < Date.now() - retentionMs.auditDetails;
    const payloadHolds = row.payload === null ? mayBeExpired : sha256(row.payload) === row.payload_hash;
    const linkHolds = chainLink(this.key, previous.link, chainedFields(row.seq, row)) === row.link;
    return payloadHolds && linkHolds ? undefined : `record ${row.seq} (${row.id}) was altered`;
  }

  /** The position comes from SQLite's counter, so that deleting the newest records leaves a gap. */
  private head(): Head {
    const sql = `SELECT seq, ${lastLink} AS link FROM sqlite_sequence WHERE name = 'audit'`;
    return this.database.get<Head>(sql) ?? { seq: 0, link: chainStart };
  }
}

export function toEvent(row: AuditRow): HistoryEvent {
  return {
    id: row.id,
    at: new Date(row.at).toISOString(),
    kind: row.kind,
    tool: row.tool,
    caller: row.caller,
    outcome: row.outcome,
    project: row.project ?? undefined,
    run: row.run ?? undefined,
    parent: row.parent ?? undefined,
    durationMs: row.duration_ms ?? undefined,
    ...JSON.parse(row.payload ?? '{}'),
  };
}

function chainedFields(seq: number, row: Omit<AuditRow, 'seq' | 'payload' | 'link'>): (string | number | null)[] {
  const { at, id, kind, tool, caller, project, run, parent, outcome, duration_ms, intent, payload_hash } = row;
  return [seq, at, id, kind, tool, caller, project, run, parent, outcome, duration_ms, intent, payload_hash];
}

function toConditions(filter: AuditFilter): { where: string; values: SqlValue[] } {
  const conditions: [sql: string, value: SqlValue | undefined][] = [
    ['id = ?', filter.id],
    ['seq > ?', filter.after],
    ['project = ?', filter.project],
    ['caller = ? COLLATE NOCASE', filter.caller],
    ['(project = ? OR project IS NULL)', filter.projectOrNone],
    ['tool = ?', filter.tool],
    ['parent IN (SELECT value FROM json_each(?))', filter.parents && JSON.stringify(filter.parents)],
    ['outcome = ?', filter.outcome],
    ['seq > (SELECT max(seq) FROM audit) - ?', filter.amongNewest],
    ['run = ?', filter.run],
    ['kind IN (SELECT value FROM json_each(?))', filter.kinds && JSON.stringify(filter.kinds)],
    ['at >= ?', filter.from?.getTime()],
    ['at <= ?', filter.to?.getTime()],
    [`instr(lower(id || ' ' || tool || ' ' || outcome || ' ' || coalesce(payload, '')), lower(?)) > 0`, filter.text],
  ];
  const given = conditions.filter(([, value]) => value !== undefined);
  return { where: given.map(([sql]) => `AND ${sql}`).join(' '), values: given.map(([, value]) => value ?? null) };
}
