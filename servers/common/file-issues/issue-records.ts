import { type Context, type Database, type RecordsSpec, ToolError } from '../../../sdk/authoring.js';
import { type FileIssue, type IssueSource, issueRecordsName, type Sighting } from './issue.js';
import { pairUp } from './pairing.js';

/** These are records and not a cache, so that references and statuses outlast the index. */
const issueRecords: RecordsSpec = {
  name: issueRecordsName,
  migrations: [
    `CREATE TABLE issues (
      project TEXT NOT NULL, number INTEGER NOT NULL, path TEXT NOT NULL, line INTEGER, anchor TEXT NOT NULL,
      symbol TEXT NOT NULL, source TEXT NOT NULL, severity TEXT NOT NULL, category TEXT NOT NULL, message TEXT NOT NULL,
      status TEXT NOT NULL DEFAULT 'open', dismissalReason TEXT, seen INTEGER NOT NULL DEFAULT 0,
      isReported INTEGER NOT NULL DEFAULT 1, createdAt TEXT NOT NULL, lastSeenAt TEXT NOT NULL,
      PRIMARY KEY (project, number)
    ) WITHOUT ROWID;
    CREATE INDEX issues_by_path ON issues (project, path);
    CREATE INDEX issues_by_anchor ON issues (project, anchor);`,
  ],
};

/** The file issues of the caller's project. */
export class IssueRecords {
  private readonly database: Database;
  private readonly project: string;

  constructor(private readonly context: Pick<Context, 'databases' | 'call' | 'fs'>) {
    this.database = context.databases.records(issueRecords);
    this.project = context.call.project;
  }

  /** The caller still asks `fs.shows` about each one's path. */
  all(): FileIssue[] {
    return this.database.all('SELECT * FROM issues WHERE project = ?', this.project);
  }

  /** An issue in a file that the call may not read is as good as absent. */
  require(ref: string): FileIssue {
    const number = ref.match(/^(?:BW-?)?(\d{1,15})$/i)?.[1];
    if (number === undefined) throw new ToolError(`${ref} is not a file issue's reference, such as BW-12.`, 'invalid');
    const [issue] = this.where('number', Number(number));
    if (issue && this.context.fs.shows(issue.path)) return issue;
    throw new ToolError(`This project has no BW-${number} that you may see. Try list_file_issues.`, 'not-found');
  }

  change(ref: string, decide: (issue: FileIssue) => Pick<FileIssue, 'status' | 'dismissalReason' | 'seen'>): FileIssue {
    return this.database.transaction(() => {
      const known = this.require(ref);
      const issue = { ...known, ...decide(known) };
      const sql = 'UPDATE issues SET status = ?, dismissalReason = ?, seen = ? WHERE project = ? AND number = ?';
      this.database.run(sql, issue.status, issue.dismissalReason, issue.seen, this.project, issue.number);
      return issue;
    });
  }

  /**
   * Takes in what a review of `path` saw, and returns that as issues. Earlier issues from one of the `sources` that it
   * did not see again keep their status, and count as no longer reported.
   */
  async takeReview(
    path: string,
    sightings: readonly Sighting[],
    sources: readonly IssueSource[],
  ): Promise<FileIssue[]> {
    const { database, project } = this;
    const formerPaths = await this.formerPathsOf(sightings);
    return database.transaction(() => {
      const own = this.where('path', path);
      const moved = formerPaths.filter((former) => former !== path).flatMap((former) => this.where('path', former));
      const anchors = new Set(sightings.map(({ anchor }) => anchor));
      const pairs = pairUp(sightings, [...own, ...moved.filter(({ anchor }) => anchors.has(anchor))]);
      const numbers = sightings.map((sighting) => this.keep(path, sighting, pairs.get(sighting)));
      for (const { number, source } of own) {
        if (sources.includes(source) && !numbers.includes(number))
          database.run('UPDATE issues SET isReported = 0 WHERE project = ? AND number = ?', project, number);
      }
      return numbers.flatMap((number) => this.where('number', number));
    });
  }

  /** Files that are gone and had an issue on one of these very lines, so that the code has probably moved. */
  private async formerPathsOf(sightings: readonly Sighting[]): Promise<string[]> {
    const { fs } = this.context;
    const alike = sightings.flatMap(({ anchor }) => (anchor === '' ? [] : this.where('anchor', anchor)));
    const gone: string[] = [];
    for (const path of new Set(alike.map((issue) => issue.path))) {
      if (fs.shows(path, 'look') && !(await fs.stat(path)) && fs.shows(path)) gone.push(path);
    }
    return gone;
  }

  private keep(path: string, sighting: Sighting, known: FileIssue | undefined): number {
    const { database, project } = this;
    const { line, anchor, symbol, source, severity, category, message } = sighting;
    const now = new Date().toISOString();
    const number = known?.number ?? this.nextNumber();
    const cameBack = known?.status === 'resolved' && !known.isReported;
    database.run(
      'INSERT OR REPLACE INTO issues VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 1, ?, ?)',
      ...[project, number, path, line, anchor, symbol, source, severity, category, message],
      ...(known && !cameBack ? [known.status, known.dismissalReason, known.seen] : ['open', null, 0]),
      ...[known?.createdAt ?? now, now],
    );
    return number;
  }

  private nextNumber(): number {
    const sql = 'SELECT max(number) AS last FROM issues WHERE project = ?';
    return (this.database.get<{ last: number | null }>(sql, this.project)?.last ?? 0) + 1;
  }

  private where(column: 'number' | 'path' | 'anchor', value: string | number): FileIssue[] {
    return this.database.all(`SELECT * FROM issues WHERE project = ? AND ${column} = ?`, this.project, value);
  }
}
