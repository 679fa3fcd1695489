import { sha256 } from '../../../policy/audit-chain.js';
import type { Home } from '../../config/home.js';
import type { CacheFiles } from '../cache-files.js';
import type { Database } from '../sqlite.js';
import { type AuditFilter, searchedText } from './filter.js';

/** The records past `after`, up to and including `through`. */
export interface Stretch {
  readonly after: number;
  readonly through: number;
}

/** Block N holds the records after N * blockRecords. */
const blockRecords = 64;
/** A shorter log is read through about as fast as an index is opened. */
const leastRecords = 4096;
/** About 20 ms of work, which a call may have to wait for. */
const blocksAtOnce = 8;
const candidatesAtOnce = 64;
const maxTrigrams = 32;
const maxAlternatives = 100;

const schema = `
  CREATE TABLE blocks (block INTEGER PRIMARY KEY, earliest INTEGER, latest INTEGER, link TEXT, has_details INTEGER);
  CREATE INDEX blocks_by_earliest ON blocks (earliest);
  CREATE INDEX blocks_by_latest ON blocks (latest);
  CREATE INDEX blocks_with_details ON blocks (block) WHERE has_details;
  CREATE VIRTUAL TABLE terms USING fts5(text, tokenize = trigram, detail = none, content = '', contentless_delete = 1);
`;

const facets = ['project', 'caller', 'tool', 'parent', 'outcome', 'run', 'kind'] as const;

type Facet = (typeof facets)[number];
type IndexedRow = Record<Facet, string | null> & { at: number; link: string; text: string; hasDetails: number };

/**
 * Says which stretches of the audit log a search has to read: for each block of records, it knows the trigrams and
 * the values in it. It is a cache. Whatever it does not cover, for whatever reason, is read through.
 */
export class AuditSearchIndex {
  constructor(
    private readonly home: Home,
    private readonly log: Database,
    private readonly caches: CacheFiles,
  ) {}

  /** Newest first. Together they hold every match within `wanted`. */
  *stretchesFor(filter: AuditFilter, wanted: Stretch): Generator<Stretch> {
    const query = toQuery(filter);
    const narrows = (query !== '' || filter.from || filter.to) && wanted.through - wanted.after >= leastRecords;
    let { through } = wanted;
    try {
      const indexed = narrows ? this.use((index) => this.blockCount(index)) : 0;
      if (indexed * blockRecords > wanted.after) {
        yield { after: indexed * blockRecords, through };
        through = Math.min(through, indexed * blockRecords);
        for (const stretch of this.candidates(query, filter, indexed)) {
          if (stretch.through <= wanted.after) return;
          through = Math.max(stretch.after, wanted.after);
          yield { after: through, through: stretch.through };
        }
        return;
      }
    } catch {
      // The rest is read through.
    }
    yield { after: wanted.after, through };
  }

  /** Takes a small step towards covering the log. False once there is no more to do. */
  update(): boolean {
    try {
      const length = this.log.get<{ length: number | null }>('SELECT max(seq) AS length FROM audit')?.length ?? 0;
      if (length < leastRecords) return false;
      return this.use((index) => index.transaction(() => this.extend(index, length)));
    } catch {
      // Searches then stay slow, and that is all.
      return false;
    }
  }

  private use<Result>(work: (index: Database) => Result): Result {
    return this.caches.useOnce({ path: this.home.file('cache', 'history.db'), schema }, work);
  }

  private extend(index: Database, length: number): boolean {
    const first = this.blockCount(index);
    if (first === 0) index.exec(`DELETE FROM blocks; INSERT INTO terms (terms) VALUES ('delete-all')`);
    const missing = Math.min(blocksAtOnce, Math.floor(length / blockRecords) - first);
    const blocks = missing > 0 ? Array.from({ length: missing }, (_, step) => first + step) : this.expiredBlocks(index);
    for (const block of blocks) this.put(index, block);
    return blocks.length > 0;
  }

  /** None count if they were made from another log, such as one that a backup has replaced. */
  private blockCount(index: Database): number {
    const sql = 'SELECT block + 1 AS count, link FROM blocks ORDER BY block DESC LIMIT 1';
    const { count = 0, link } = index.get<{ count: number; link: string }>(sql) ?? {};
    const last = this.log.get<{ link: string }>('SELECT link FROM audit WHERE seq = ?', count * blockRecords);
    return last?.link === link ? count : 0;
  }

  private *candidates(query: string, { from, to }: AuditFilter, count: number): Generator<Stretch> {
    const first = from ? this.firstBlockSince(from.getTime()) : 0;
    let end = to ? Math.min(count, this.lastBlockUntil(to.getTime()) + 1) : count;
    if (query === '') {
      if (first < end) yield { after: first * blockRecords, through: end * blockRecords };
      return;
    }
    const sql = 'SELECT rowid FROM terms WHERE terms MATCH ? AND rowid >= ? AND rowid < ? ORDER BY rowid DESC LIMIT ?';
    for (;;) {
      const found = this.use((index) => index.all<{ rowid: number }>(sql, query, first, end, candidatesAtOnce));
      for (const { rowid } of found) yield { after: rowid * blockRecords, through: (rowid + 1) * blockRecords };
      if (found.length < candidatesAtOnce) return;
      end = found.at(-1)?.rowid ?? 0;
    }
  }

  private firstBlockSince(time: number): number {
    const sql = 'SELECT block FROM blocks WHERE latest >= ? ORDER BY latest, block LIMIT 1';
    return this.use((index) => index.get<{ block: number }>(sql, time))?.block ?? Number.MAX_SAFE_INTEGER;
  }

  private lastBlockUntil(time: number): number {
    const sql = 'SELECT block FROM blocks WHERE earliest <= ? ORDER BY earliest DESC, block DESC LIMIT 1';
    return this.use((index) => index.get<{ block: number }>(sql, time))?.block ?? -1;
  }

  /** Those whose records have lost their details since, which the index may not keep either. */
  private expiredBlocks(index: Database): number[] {
    const sql = 'SELECT block FROM blocks WHERE has_details ORDER BY block LIMIT ?';
    const oldest = index.all<{ block: number }>(sql, blocksAtOnce).map(({ block }) => block);
    return oldest.filter((block) => !this.rowsOf(block).some(({ hasDetails }) => hasDetails));
  }

  /** Clocks can be set back. So `latest` covers all earlier blocks too, `earliest` all later ones, and both only rise. */
  private put(index: Database, block: number): void {
    const rows = this.rowsOf(block);
    const times = rows.map(({ at }) => at);
    const values = facets.flatMap((facet) =>
      [...new Set(rows.map((row) => row[facet]))].map((value) => termOf(facet, value)),
    );
    const text = [...rows.map((row) => row.text), ...values].join(' ');
    const hasDetails = Number(rows.some((row) => row.hasDetails));
    index.run('REPLACE INTO terms (rowid, text) VALUES (?, ?)', block, text);
    if (index.run('UPDATE blocks SET has_details = ? WHERE block = ?', hasDetails, block) > 0) return;

    const earliest = Math.min(...times);
    index.run('UPDATE blocks SET earliest = ? WHERE earliest > ?', earliest, earliest);
    const sql = 'INSERT INTO blocks VALUES (?, ?, max(?, coalesce((SELECT max(latest) FROM blocks), 0)), ?, ?)';
    index.run(sql, block, earliest, Math.max(...times), rows.at(-1)?.link ?? null, hasDetails);
  }

  private rowsOf(block: number): IndexedRow[] {
    const sql = `SELECT ${facets.join()}, at, link, ${searchedText} AS text, payload IS NOT NULL AS hasDetails
      FROM audit WHERE seq > ? AND seq <= ? ORDER BY seq`;
    return this.log.all<IndexedRow>(sql, block * blockRecords, (block + 1) * blockRecords);
  }
}

/** A full-text query that every block with a match satisfies. Empty if the filter gives nothing to go by. */
function toQuery(filter: AuditFilter): string {
  const { project, projectOrNone, caller, tool, parents, outcome, run, kinds, id, text } = filter;
  const anyOf = (facet: Facet, values: readonly (string | null | undefined)[] = []): string[] =>
    values.length === 0 || values.length > maxAlternatives || values[0] === undefined
      ? []
      : [`(${values.map((value) => `"${termOf(facet, value ?? null)}"`).join(' OR ')})`];
  return [
    ...anyOf('project', [project]),
    ...anyOf('project', [projectOrNone, null]),
    ...anyOf('caller', [caller]),
    ...anyOf('tool', [tool]),
    ...anyOf('parent', parents),
    ...anyOf('outcome', [outcome]),
    ...anyOf('run', [run]),
    ...anyOf('kind', kinds),
    ...trigramsOf(id),
    ...trigramsOf(text),
  ].join(' AND ');
}

/** A value as one trigram, of ideographs that its hash picks. */
function termOf(facet: Facet, value: string | null): string {
  const hash = Buffer.from(sha256(`${facet} ${value?.toWellFormed().toLowerCase()}`), 'hex');
  return String.fromCharCode(...[0, 2, 4].map((at) => 0x4e00 + (hash.readUInt16LE(at) & 0x3fff)));
}

/** Quoted, and spread over the whole text if there are too many. */
function trigramsOf(text = ''): string[] {
  const characters = [...text];
  const all = new Set(characters.slice(2).map((_, start) => characters.slice(start, start + 3).join('')));
  const usable = [...all].filter((trigram) => !/\p{C}/u.test(trigram));
  const step = Math.ceil(usable.length / maxTrigrams);
  return usable.filter((_, index) => index % step === 0).map((trigram) => `"${trigram.replaceAll('"', '""')}"`);
}
