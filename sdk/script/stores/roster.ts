import { clockOf, jsonFile, type StoreFs, type StoreOptions } from './json-file.js';

export interface RosterRecord {
  id: string;
  status: string;
  fields: Record<string, unknown>;
  createdAt: string;
  updatedAt: string;
  history: { at: string; from: string | null; to: string; note?: string }[];
}

export interface RosterOptions extends StoreOptions {
  /** For a new file. One that exists keeps its own. */
  stages: readonly string[];
  idPrefix?: string;
}

export interface RosterStore {
  add(record?: {
    id?: string;
    status?: string;
    fields?: Record<string, unknown>;
    note?: string;
  }): Promise<RosterRecord>;
  /** Merges `fields` into the record's, one level deep. */
  update(id: string, change: { fields?: Record<string, unknown>; note?: string }): Promise<RosterRecord>;
  transition(id: string, to: string, options?: { note?: string }): Promise<RosterRecord>;
  get(id: string): Promise<RosterRecord | null>;
  list(filter?: { status?: string }): Promise<RosterRecord[]>;
  /** A number for every stage. */
  counts(): Promise<Record<string, number>>;
}

interface Roster {
  stages: readonly string[];
  records: RosterRecord[];
}

export function rosterStore(fs: StoreFs, path: string, options: RosterOptions): RosterStore {
  const { stages, idPrefix = 'rec' } = options;
  if (!stages?.length) throw new Error('A roster needs at least one stage.');
  const now = clockOf(options);
  const file = jsonFile<Roster>(fs, path, () => ({ stages, records: [] }));

  function amend(id: string, work: (record: RosterRecord, roster: Roster) => void): Promise<RosterRecord> {
    return file.change((roster) => {
      const record = roster.records.find((other) => other.id === id);
      if (!record) throw new Error(`Unknown record ${id} in ${path}.`);
      record.updatedAt = now();
      work(record, roster);
      return record;
    });
  }

  return {
    add: ({ id, status, fields = {}, note } = {}) =>
      file.change((roster) => {
        if (roster.records.some((other) => other.id === id)) throw new Error(`${path} already has a record ${id}.`);
        const to = knownStage(roster, status ?? roster.stages[0]);
        const at = now();
        const history = [{ at, from: null, to, ...(note && { note }) }];
        const record = {
          id: id ?? nextId(roster, idPrefix),
          status: to,
          fields,
          createdAt: at,
          updatedAt: at,
          history,
        };
        roster.records.push(record);
        return record;
      }),
    update: (id, { fields, note } = {}) =>
      amend(id, (record) => {
        record.fields = { ...record.fields, ...fields };
        if (note) record.history.push({ at: record.updatedAt, from: record.status, to: record.status, note });
      }),
    transition: (id, to, { note } = {}) =>
      amend(id, (record, roster) => {
        record.history.push({ at: record.updatedAt, from: record.status, to, ...(note && { note }) });
        record.status = knownStage(roster, to);
      }),
    get: async (id) => (await file.read()).records.find((record) => record.id === id) ?? null,
    async list({ status } = {}) {
      return (await file.read()).records.filter((record) => status === undefined || record.status === status);
    },
    async counts() {
      const roster = await file.read();
      const countOf = (stage: string): number => roster.records.filter(({ status }) => status === stage).length;
      return Object.fromEntries(roster.stages.map((stage) => [stage, countOf(stage)]));
    },
  };
}

function knownStage({ stages }: Roster, stage = ''): string {
  if (!stages.includes(stage)) throw new Error(`Unknown stage ${stage}. The stages are: ${stages.join(', ')}.`);
  return stage;
}

function nextId({ records }: Roster, prefix: string): string {
  const numbers = records.map(({ id }) => (id.startsWith(`${prefix}-`) ? Number(id.slice(prefix.length + 1)) : 0));
  return `${prefix}-${numbers.filter(Number.isInteger).reduce((highest, next) => Math.max(highest, next), 0) + 1}`;
}
