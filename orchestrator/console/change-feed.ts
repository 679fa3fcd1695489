import { readdirSync, statSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { messageOf } from '../../sdk/errors.js';
import { log } from '../log.js';
import type { Services } from '../pipeline/services.js';

const pollMs = 200;
/** The pages also hear from us this often, which shows them an approval that has expired. */
const beatMs = 10_000;

/** Tells open pages that some process has stored something, and tells those processes that a page is open. */
export class ChangeFeed {
  private readonly pages = new Set<ServerResponse>();
  private timer?: NodeJS.Timeout;
  private stamp = '';
  private beatAt = 0;

  constructor(
    private readonly services: Services,
    private readonly noteWatched: (until: number) => void,
  ) {}

  /** The response gets an event for each change, with no content: the page asks for what it shows. */
  follow(page: ServerResponse): void {
    page.writeHead(200, { 'content-type': 'text/event-stream' });
    this.pages.add(page);
    this.timer ??= setInterval(() => this.poll(), pollMs).unref();
    this.beatAt = 0;
    this.poll();
    page.once('close', () => {
      this.pages.delete(page);
      this.beatAt = 0;
    });
  }

  private poll(): void {
    try {
      const isWatched = this.pages.size > 0;
      const isBeat = Date.now() - this.beatAt >= beatMs;
      if (!isWatched) {
        clearInterval(this.timer);
        this.timer = undefined;
      }
      if (isBeat) {
        this.beatAt = Date.now();
        this.noteWatched(isWatched ? this.beatAt + 2 * beatMs : 0);
      }
      const stamp = this.currentStamp();
      if (isBeat || stamp !== this.stamp) for (const page of this.pages) page.write('data: changed\n\n');
      this.stamp = stamp;
    } catch (error) {
      log(`The console could not look for changes: ${messageOf(error)}`);
    }
  }

  /** Windows is slow to update the time of an open file, so the main store is asked as well. */
  private currentStamp(): string {
    const { home, store } = this.services;
    const records = readdirSync(home.file('state')).filter((name) => /(-wal|\.json)$/.test(name));
    const paths = [...records.map((name) => `state/${name}`), 'settings.json', 'policy.json', 'mcp.json'];
    const times = paths.map((path) => statSync(home.file(path), { throwIfNoEntry: false })?.mtimeMs);
    const version = store().database.get('SELECT data_version, total_changes() FROM pragma_data_version');
    return JSON.stringify([times, version]);
  }
}
