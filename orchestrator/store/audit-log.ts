import type { HistoryEvent } from '../../sdk/context.js';
import { messageOf } from '../../sdk/errors.js';
import type { Home } from '../config/home.js';
import { log } from '../log.js';
import { AuditChain, type ChainStatus } from './audit/chain.js';
import { type AuditFilter, toConditions } from './audit/filter.js';
import { type AuditEntry, type AuditRow, toEvent } from './audit/records.js';
import { AuditSearchIndex } from './audit/search-index.js';
import { AuditSpool } from './audit/spool.js';
import type { CacheFiles } from './cache-files.js';
import type { Database } from './sqlite.js';

const chainAfterMs = 50;
const indexWhenIdleMs = 5000;
const indexPauseMs = 20;
const firstPageRows = 32;
const pageRows = 500;

/**
 * The record of what every process did. A call's record goes to the spool, and from there into the chain with others,
 * since a commit costs more than most calls do. Whoever reads the log first chains what any process has spooled.
 */
export class AuditLog {
  readonly index: AuditSearchIndex;
  private readonly chain: AuditChain;
  private readonly spool: AuditSpool;
  private chainTimer?: NodeJS.Timeout;
  private indexTimer?: NodeJS.Timeout;
  /** The last attempt to chain failed. */
  private isBehind = false;

  constructor(
    home: Home,
    private readonly database: Database,
    key: Buffer,
    caches: CacheFiles,
  ) {
    this.chain = new AuditChain(database, key);
    this.spool = new AuditSpool(home, database);
    this.index = new AuditSearchIndex(home, database, caches);
  }

  get length(): number {
    this.catchUp();
    return this.chain.head().seq;
  }

  /** When this returns, the record outlives a kill. It throws while the chain cannot be written. */
  note(entry: AuditEntry): void {
    if (this.isBehind) this.settle();
    this.spool.add(Date.now(), entry);
    if (this.chainTimer) return;
    this.chainTimer = setTimeout(this.settleOrWarn, chainAfterMs).unref();
    process.once('exit', this.settleOrWarn);
  }

  /** Straight into the chain, as part of the caller's transaction if there is one. */
  append(entry: AuditEntry): void {
    this.database.transaction(() => this.chain.extend([...this.spool.take(), { ...entry, at: Date.now() }]));
  }

  /** Newest first, one event for each call. An intent that no outcome followed shows as `unknown`. */
  *events(filter: AuditFilter): Generator<HistoryEvent> {
    const { length } = this;
    const wanted = { after: Math.max(filter.after ?? 0, length - (filter.amongNewest ?? length)), through: length };
    const { where, values } = toConditions(filter);
    const sql = `SELECT * FROM audit AS record WHERE seq > ? AND seq <= ? ${where}
      AND (outcome != 'unknown' OR NOT EXISTS (SELECT 1 FROM audit WHERE intent = record.seq AND seq <= ?))
      ORDER BY seq DESC LIMIT ?`;
    for (const stretch of this.index.stretchesFor(filter, wanted)) {
      let { through } = stretch;
      for (let size = firstPageRows; through > stretch.after; size = pageRows) {
        const rows = this.database.all<AuditRow>(sql, stretch.after, through, ...values, length, size);
        yield* rows.map(toEvent);
        through = rows.length < size ? stretch.after : (rows.at(-1)?.seq ?? 0) - 1;
      }
    }
  }

  /** Every record as stored, oldest first. */
  rows(): Generator<AuditRow> {
    this.catchUp();
    return this.chain.rows();
  }

  /** `knownHead` is a head from an earlier check. It exposes a chain that was rebuilt with the key. */
  verify(knownHead?: string): ChainStatus {
    this.catchUp();
    return this.chain.verify(knownHead);
  }

  private catchUp(): void {
    if (!this.spool.isEmpty) this.database.transaction(() => this.chain.extend(this.spool.take()));
  }

  private settle(): void {
    this.isBehind = true;
    this.spool.clear(() => this.catchUp());
    this.isBehind = false;
  }

  private readonly settleOrWarn = (): void => {
    this.chainTimer = undefined;
    process.off('exit', this.settleOrWarn);
    try {
      this.settle();
      this.indexAfter(indexWhenIdleMs);
    } catch (error) {
      log(`The latest records are kept in state/audit, but could not join the audit chain: ${messageOf(error)}`);
    }
  };

  private indexAfter(delayMs: number): void {
    clearTimeout(this.indexTimer);
    this.indexTimer = setTimeout(() => this.index.update() && this.indexAfter(indexPauseMs), delayMs).unref();
  }
}
