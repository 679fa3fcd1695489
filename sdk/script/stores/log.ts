import { clockOf, jsonFile, newest, type StoreFs, type StoreOptions } from './json-file.js';

const dayMs = 86_400_000;

export interface LogEvent {
  at: string;
  kind: string;
  note?: string;
  data?: unknown;
}

export interface LogStats {
  total: number;
  byKind: Record<string, number>;
  /** Unbroken UTC days, back from the latest event. */
  streakDays: number;
  daysActive: number;
  firstAt: string | null;
  lastAt: string | null;
}

export interface LogStore {
  append(event: Omit<LogEvent, 'at'> & { at?: string }): Promise<LogEvent>;
  /** Oldest first. `since` is inclusive, and `limit` keeps the newest. */
  list(filter?: { kind?: string; since?: string; limit?: number }): Promise<LogEvent[]>;
  stats(): Promise<LogStats>;
}

export function logStore(fs: StoreFs, path: string, options: StoreOptions = {}): LogStore {
  const now = clockOf(options);
  const file = jsonFile<{ events: LogEvent[] }>(fs, path, () => ({ events: [] }));
  const inOrder = async (): Promise<LogEvent[]> =>
    (await file.read()).events.sort((left, right) => Date.parse(left.at) - Date.parse(right.at));

  return {
    append: ({ at = now(), ...rest }) =>
      file.change(({ events }) => {
        if (!rest.kind) throw new Error('An event needs a kind.');
        if (Number.isNaN(Date.parse(at))) throw new Error(`at has to be an ISO time, not ${at}.`);
        const event = { at, ...rest };
        events.push(event);
        return event;
      }),
    async list({ kind, since, limit } = {}) {
      const isWanted = (event: LogEvent): boolean =>
        (kind === undefined || event.kind === kind) &&
        (since === undefined || Date.parse(event.at) >= Date.parse(since));
      return newest((await inOrder()).filter(isWanted), limit);
    },
    stats: async () => statsOf(await inOrder()),
  };
}

function statsOf(events: readonly LogEvent[]): LogStats {
  const byKind = new Map<string, number>();
  for (const { kind } of events) byKind.set(kind, (byKind.get(kind) ?? 0) + 1);
  const days = new Set(events.map(({ at }) => Math.floor(Date.parse(at) / dayMs)));
  const latest = Math.max(...days);
  let streakDays = 0;
  while (days.has(latest - streakDays) && streakDays < days.size) streakDays++;
  return {
    total: events.length,
    byKind: Object.fromEntries(byKind),
    streakDays,
    daysActive: days.size,
    firstAt: events[0]?.at ?? null,
    lastAt: events.at(-1)?.at ?? null,
  };
}
