export function formatDuration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  return milliseconds < 120_000 ? `${(milliseconds / 1000).toFixed(1)} s` : `${Math.round(milliseconds / 60_000)} min`;
}

/** The time of day for today, and else the day. */
export function formatWhen(when: string | number): string {
  const date = new Date(when);
  return date.toDateString() === new Date().toDateString()
    ? date.toLocaleTimeString(undefined, { hourCycle: 'h23', hour: '2-digit', minute: '2-digit', second: '2-digit' })
    : date.toLocaleDateString(undefined, { day: 'numeric', month: 'short' });
}

export function formatJson(value: unknown): string {
  return JSON.stringify(value, null, 2) ?? '';
}
