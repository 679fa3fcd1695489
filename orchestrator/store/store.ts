import { createHmac } from 'node:crypto';
import { join } from 'node:path';
import { messageOf, ToolError } from '../../sdk/errors.js';
import type { Home } from '../config/home.js';
import { Approvals } from './approvals.js';
import { AuditLog } from './audit-log.js';
import { FileLocks } from './file-locks.js';
import { Grants } from './grants.js';
import { Journal } from './journal.js';
import { migrate } from './migrations.js';
import { readOrCreateKey } from './private-files.js';
import { Projects } from './projects.js';
import { Runs } from './runs.js';
import { Spills } from './spills.js';
import { Database, isBusy } from './sqlite.js';
import { Tokens } from './tokens.js';

const busyTimeoutMs = 15_000;

/** What machines write, shared by every process that uses this home. */
export class Store {
  readonly database: Database;
  readonly approvals: Approvals;
  readonly audit: AuditLog;
  readonly grants: Grants;
  readonly journal: Journal;
  readonly locks: FileLocks;
  readonly projects: Projects;
  readonly runs: Runs;
  readonly spills: Spills;
  readonly tokens: Tokens;
  private readonly rootKey: Buffer;

  constructor(readonly home: Home) {
    const folder = home.folder('state');
    this.database = openDatabase(join(folder, 'gezel.db'));
    this.rootKey = readOrCreateKey(join(folder, 'signing.key'));
    this.approvals = new Approvals(this.database);
    this.audit = new AuditLog(this.database, this.keyFor('audit'));
    this.grants = new Grants(this.database);
    this.journal = new Journal(this.database, () => home.folder('state', 'undo'));
    this.locks = new FileLocks(() => home.folder('state', 'runtime', 'locks'));
    this.projects = new Projects(this.database);
    this.runs = new Runs(this.database);
    this.spills = new Spills(this.database);
    this.tokens = new Tokens(this.database);
  }

  /** A key of this home for one purpose. */
  keyFor(purpose: string): Buffer {
    return createHmac('sha256', this.rootKey).update(purpose).digest();
  }
}

function openDatabase(path: string): Database {
  let database: Database | undefined;
  try {
    database = new Database(path, { busyTimeoutMs });
    // Most commits are one audit record, and each writes whole pages.
    database.exec('PRAGMA page_size = 2048');
    enterWalMode(database);
    database.exec('PRAGMA synchronous = NORMAL');
    migrate(database, path);
    return database;
  } catch (error) {
    database?.close();
    if (error instanceof ToolError) throw error;
    throw new ToolError(
      `Cannot open ${path}: ${messageOf(error)}. Check its permissions and the free space, or set another GEZEL_HOME.`,
    );
  }
}

/** SQLite does not apply the busy timeout to this switch, and processes that start together race for it. */
function enterWalMode(database: Database): void {
  for (const deadline = Date.now() + busyTimeoutMs; ; ) {
    try {
      database.exec('PRAGMA journal_mode = WAL');
      return;
    } catch (error) {
      if (!isBusy(error) || Date.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 10);
    }
  }
}
