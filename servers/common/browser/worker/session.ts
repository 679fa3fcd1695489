import type { BrowserContext, Page } from 'playwright-core';
import { shorten } from '../../../../sdk/wording.js';
import type { BrowserAccess } from '../jobs.js';
import { PageWatch, type Patience } from './page-watch.js';
import { newContext } from './shared-browser.js';

const maxSessions = 8;
const maxTabs = 10;

/** By key, the one that was used longest ago first. */
const sessions = new Map<string, Session>();

/** One caller's tabs and cookies, which last from call to call. */
export class Session {
  readonly watch: PageWatch;
  acceptsDialogs = false;
  private events: string[] = [];
  private tabsOpening = 0;
  private idleTimer?: NodeJS.Timeout;

  private constructor(
    private readonly key: string,
    private readonly context: BrowserContext,
  ) {
    this.watch = new PageWatch(context);
    context.on('close', () => this.forget());
    context.on('page', (page) => this.adopt(page));
    context.on('dialog', (dialog) => {
      const accepts = this.acceptsDialogs || dialog.type() === 'alert' || dialog.type() === 'beforeunload';
      const message = JSON.stringify(shorten(dialog.message(), 300));
      this.note(`A dialog (${dialog.type()}) said ${message}, and was ${accepts ? 'accepted' : 'cancelled'}.`);
      (accepts ? dialog.accept() : dialog.dismiss()).catch(() => {});
    });
  }

  static resume(key: string): Session | undefined {
    const session = sessions.get(key);
    if (!session) return undefined;
    clearTimeout(session.idleTimer);
    sessions.delete(key);
    sessions.set(key, session);
    return session;
  }

  static async start(key: string, access: BrowserAccess): Promise<Session> {
    if (sessions.size >= maxSessions) sessions.values().next().value?.close();
    const session = new Session(key, await newContext(access));
    sessions.set(key, session);
    await session.context.newPage();
    return session;
  }

  /** The newest tab. */
  get page(): Page | undefined {
    return sessions.get(this.key) === this ? this.context.pages().at(-1) : undefined;
  }

  /** Dialogs, tabs and downloads since the last time. */
  takeEvents(): string[] {
    const { events } = this;
    this.events = [];
    return events;
  }

  /** Playwright tells of a new tab only once that has loaded a little, which is later than the click returns. */
  async settle(patience: Patience): Promise<void> {
    await this.watch.settle(patience);
    if (this.tabsOpening <= 0) return;
    await this.context.waitForEvent('page', { timeout: patience.limitMs }).catch(() => {});
    this.tabsOpening = 0;
    await this.watch.settle(patience);
  }

  closeAfter(idleMs: number): void {
    this.idleTimer = setTimeout(() => this.close(), idleMs);
  }

  close(): void {
    this.forget();
    this.context.close().catch(() => {});
  }

  private forget(): void {
    clearTimeout(this.idleTimer);
    if (sessions.get(this.key) === this) sessions.delete(this.key);
  }

  private adopt(page: Page): void {
    const tabs = this.context.pages().length;
    if (tabs > maxTabs) page.close().catch(() => {});
    else if (tabs > 1) this.note('A new tab opened, and is now the current one. The step close goes back.');
    this.tabsOpening = Math.max(this.tabsOpening - 1, 0);
    this.countOpenings(page).catch(() => {});
    page.on('download', (download) => this.note(`A download was not kept: ${download.url()}`));
    page.on('crash', () => this.close());
  }

  private async countOpenings(page: Page): Promise<void> {
    const protocol = await this.context.newCDPSession(page);
    protocol.on('Page.windowOpen', () => this.tabsOpening++);
    await protocol.send('Page.enable');
  }

  private note(event: string): void {
    if (this.events.length < maxTabs) this.events.push(event);
  }
}
