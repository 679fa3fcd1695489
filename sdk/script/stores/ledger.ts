import { clockOf, jsonFile, newest, type StoreFs, type StoreOptions } from './json-file.js';

export interface LedgerEntry {
  id: string;
  at: string;
  /** A positive whole number; `kind` gives the direction. */
  amountCents: number;
  kind: 'in' | 'out';
  category: string;
  note?: string;
  data?: unknown;
}

export interface LedgerSums {
  inCents: number;
  outCents: number;
  netCents: number;
}

export interface LedgerTotals extends LedgerSums {
  count: number;
  byCategory: Record<string, LedgerSums>;
  byMonth: Record<string, LedgerSums>;
}

export interface LedgerFilter {
  kind?: 'in' | 'out';
  category?: string;
  /** `YYYY-MM`. */
  month?: string;
  /** Keeps the newest. */
  limit?: number;
}

export interface LedgerStore {
  add(entry: Omit<LedgerEntry, 'id' | 'at'> & { at?: string }): Promise<LedgerEntry>;
  /** Oldest first. */
  list(filter?: LedgerFilter): Promise<LedgerEntry[]>;
  totals(filter?: Pick<LedgerFilter, 'month' | 'category'>): Promise<LedgerTotals>;
}

export function ledgerStore(
  fs: StoreFs,
  path: string,
  options: StoreOptions & { currency?: string } = {},
): LedgerStore {
  const { currency = 'USD' } = options;
  const now = clockOf(options);
  const file = jsonFile<{ currency: string; entries: LedgerEntry[] }>(fs, path, () => ({ currency, entries: [] }));

  async function list({ kind, category, month, limit }: LedgerFilter = {}): Promise<LedgerEntry[]> {
    const wanted = (await file.read()).entries.filter(
      (entry) =>
        (kind === undefined || entry.kind === kind) &&
        (category === undefined || entry.category === category) &&
        (month === undefined || monthOf(entry) === month),
    );
    wanted.sort((left, right) => Date.parse(left.at) - Date.parse(right.at));
    return newest(wanted, limit);
  }

  return {
    add: ({ at = now(), amountCents, kind, category, ...rest }) =>
      file.change(({ entries }) => {
        if (!Number.isSafeInteger(amountCents) || amountCents <= 0)
          throw new Error(`amountCents has to be a positive integer, not ${amountCents}.`);
        if (kind !== 'in' && kind !== 'out') throw new Error(`kind has to be in or out, not ${kind}.`);
        if (!category) throw new Error('An entry needs a category.');
        if (Number.isNaN(Date.parse(at))) throw new Error(`at has to be an ISO time, not ${at}.`);
        const highest = entries.reduce((most, { id }) => Math.max(most, Number(id.match(/\d+$/)?.[0] ?? 0)), 0);
        const entry = { ...rest, id: `ledger-${highest + 1}`, at, amountCents, kind, category };
        entries.push(entry);
        return entry;
      }),
    list,
    async totals(filter) {
      const entries = await list(filter);
      const byCategory = sumsBy(entries, ({ category }) => category);
      return { ...sumsOf(entries), count: entries.length, byCategory, byMonth: sumsBy(entries, monthOf) };
    },
  };
}

function monthOf({ at }: LedgerEntry): string {
  return at.slice(0, 7);
}

function sumsOf(entries: readonly LedgerEntry[]): LedgerSums {
  const sum = (kind: string): number =>
    entries.reduce((total, entry) => total + (entry.kind === kind ? entry.amountCents : 0), 0);
  const [inCents, outCents] = [sum('in'), sum('out')];
  return { inCents, outCents, netCents: inCents - outCents };
}

function sumsBy(entries: readonly LedgerEntry[], keyOf: (entry: LedgerEntry) => string): Record<string, LedgerSums> {
  const keys = [...new Set(entries.map(keyOf))];
  return Object.fromEntries(keys.map((key) => [key, sumsOf(entries.filter((entry) => keyOf(entry) === key))]));
}
