import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext, Page, Request, Response } from 'playwright-core';
import { messageOf, ToolError } from '../../../../sdk/errors.js';
import { refusalHeader } from '../../../../sdk/page-proxy.js';
import { shorten } from '../../../../sdk/wording.js';
import type { PageProblem } from '../jobs.js';

const maxProblems = 200;
const pollMs = 10;

/** How long a page has to be without requests to count as loaded, and how long to wait for that. */
export interface Patience {
  readonly quietMs: number;
  readonly limitMs: number;
}

/** Follows the requests and the errors of all pages in a context. */
export class PageWatch {
  private problems: PageProblem[] = [];
  private readonly pending = new Set<Request>();
  private lastActive = 0;

  constructor(context: BrowserContext) {
    context.on('request', (request) => {
      if (request.resourceType() !== 'eventsource') this.pending.add(request);
    });
    context.on('requestfinished', (request) => this.finish(request));
    context.on('requestfailed', (request) => this.finish(request));
    context.on('weberror', (webError) => {
      const { name, message, stack = '' } = webError.error();
      const place = stack.match(/https?:\/\/[^\s)]+:\d+(?=:\d+)/)?.[0];
      this.note(`Uncaught ${name ? `${name}: ` : ''}${message}${place ? ` (${place})` : ''}`);
    });
    context.on('console', (message) => {
      if (message.type() !== 'error') return;
      const { url } = message.location();
      const cause = message.text().match(/^Failed to load resource: (.*)/)?.[1];
      const socket = message.text().match(/^WebSocket connection to 'ws([^']+)'/)?.[1];
      if (!cause) this.note(`Console: ${message.text()}`, socket && `http${socket}`);
      else if (!url.endsWith('/favicon.ico')) this.note(`${url} did not load: ${cause}`, url);
    });
  }

  /** Those since the last time. */
  takeProblems(): PageProblem[] {
    const { problems } = this;
    this.problems = [];
    return problems;
  }

  /** Returns the status. Throws where the proxy answered in the site's place. */
  async open(page: Page, url: string): Promise<number> {
    const response = await page.goto(url, { waitUntil: 'domcontentloaded', timeout: 30_000 }).catch((error) => {
      if (!/Download is starting/.test(messageOf(error))) throw error;
      throw new ToolError(`${url} is a file to download, not a page. Use web_fetch or fetch_url.`);
    });
    await throwIfRefused(response);
    return response?.status() ?? 200;
  }

  /** A page that never stops asking for things is taken as it is, once the patience runs out. */
  async settle({ quietMs, limitMs }: Patience): Promise<void> {
    const start = performance.now();
    const isQuiet = (): boolean =>
      this.pending.size === 0 && performance.now() - Math.max(start, this.lastActive) >= quietMs;
    while (!isQuiet() && performance.now() - start < limitMs) await sleep(pollMs);
    this.pending.clear();
  }

  private finish(request: Request): void {
    if (this.pending.delete(request)) this.lastActive = performance.now();
  }

  private note(text: string, resource?: string): void {
    if (this.problems.length < maxProblems) this.problems.push({ text: shorten(text, 1000), resource });
  }
}

async function throwIfRefused(response: Response | null): Promise<void> {
  if (response?.headers()[refusalHeader])
    throw new ToolError(`${response.url()} was not opened. ${await response.text()}`);
}
