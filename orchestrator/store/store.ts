import { createHmac } from 'node:crypto';
import { join } from 'node:path';
import type { RecordsFile, RecordsSpec } from '../../sdk/databases.js';
import type { Home } from '../config/home.js';
import { Approvals } from './approvals.js';
import { AuditLog } from './audit-log.js';
import { CacheFiles } from './cache-files.js';
import { ChoreQueue } from './chores.js';
import { FileLocks } from './file-locks.js';
import { Grants } from './grants.js';
import { Journal } from './journal.js';
import { migrations } from './migrations.js';
import { NoticeBox } from './notices.js';
import { readOrCreateKey } from './private-files.js';
import { Projects } from './projects.js';
import { Runs } from './runs.js';
import { openRecords } from './shared-database.js';
import { Spills } from './spills.js';
import type { Database } from './sqlite.js';
import { Tokens } from './tokens.js';

/** What machines write, shared by every process that uses this home. */
export class Store {
  readonly database: Database;
  readonly approvals: Approvals;
  readonly audit: AuditLog;
  readonly caches = new CacheFiles();
  readonly chores: ChoreQueue;
  readonly grants: Grants;
  readonly journal: Journal;
  readonly locks: FileLocks;
  readonly notices: NoticeBox;
  readonly projects: Projects;
  readonly runs: Runs;
  readonly spills: Spills;
  readonly tokens: Tokens;
  private readonly rootKey: Buffer;
  private readonly records = new Map<string, Database>();

  constructor(readonly home: Home) {
    const folder = home.folder('state');
    this.database = openRecords(join(folder, 'gezel.db'), migrations);
    this.rootKey = readOrCreateKey(join(folder, 'signing.key'));
    this.approvals = new Approvals(this.database);
    this.audit = new AuditLog(home, this.database, this.keyFor('audit'), this.caches);
    this.chores = new ChoreQueue(this.database);
    this.grants = new Grants(this.database);
    this.journal = new Journal(this.database, () => home.folder('state', 'undo'));
    this.locks = new FileLocks(() => home.folder('state', 'runtime', 'locks'));
    this.notices = new NoticeBox(this.database);
    this.projects = new Projects(this.database);
    this.runs = new Runs(this.database);
    this.spills = new Spills(this.database);
    this.tokens = new Tokens(this.database);
  }

  /** A toolset's or engine's own records. They have a file apart, so that their writes never hold up the audit's. */
  recordsOf(spec: RecordsSpec): Database {
    const database = this.records.get(spec.name) ?? openRecords(this.recordsFileOf(spec).path, spec.migrations);
    this.records.set(spec.name, database);
    return database;
  }

  recordsFileOf(spec: RecordsSpec): RecordsFile {
    return { ...spec, path: this.home.file('state', `${spec.name}.db`) };
  }

  /** A key of this home for one purpose. */
  keyFor(purpose: string): Buffer {
    return createHmac('sha256', this.rootKey).update(purpose).digest();
  }
}
