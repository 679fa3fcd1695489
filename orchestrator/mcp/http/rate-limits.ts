import { HttpRefusal } from './refusal.js';

const minuteMs = 60_000;

/** A bucket for each credential, which holds a minute's requests and fills at that rate. */
export class RateLimits {
  private readonly buckets = new Map<string, { left: number; at: number }>();

  constructor(private readonly perMinute: () => number) {}

  /** Throws once `name` has used up its share. */
  spend(name: string, now = Date.now()): void {
    const limit = this.perMinute();
    const { left = limit, at = now } = this.buckets.get(name) ?? {};
    const available = Math.min(limit, left + ((now - at) / minuteMs) * limit);
    if (available < 1) {
      const seconds = Math.ceil(((1 - available) * minuteMs) / limit / 1000);
      const message = `${name} may make ${limit} requests a minute (limits.requestsPerMinute). Wait ${seconds} s.`;
      throw new HttpRefusal(429, message, -32000, { 'retry-after': String(seconds) });
    }
    // Least recently used first. A bucket that was left alone for a minute is full, and need not be kept.
    this.buckets.delete(name);
    this.buckets.set(name, { left: available - 1, at: now });
    for (const [other, bucket] of this.buckets) {
      if (bucket.at > now - minuteMs) break;
      this.buckets.delete(other);
    }
  }
}
