import type { Browser, BrowserContext } from 'playwright-core';
import type { WorkerJob } from '../../../../sdk/workers.js';
import type { BrowserAccess, Viewport } from '../jobs.js';
import { launch, throughProxy } from './launch.js';
import { explain } from './waiting.js';

export const desktop: Viewport = { width: 1280, height: 800 };

/** The one browser of this process. */
let running: { readonly program: string; readonly browser: Promise<Browser> } | undefined;
let openJobs = 0;
let idleTimer: NodeJS.Timeout | undefined;

/** It shares no cookies, storage or connections with any other. */
export async function newContext(access: BrowserAccess, viewport = desktop): Promise<BrowserContext> {
  const browser = await browserFor(access);
  const context = await browser.newContext({ ...throughProxy(access.proxy), viewport, acceptDownloads: false });
  context.setDefaultTimeout(20_000);
  return context;
}

/**
 * Keeps the browser while `work` runs. A cancelled job ends at once, since the pool would otherwise kill this process
 * and repeat the other jobs in it, clicks included.
 */
export async function asJob<Result>(
  { idleMs }: BrowserAccess,
  { signal }: WorkerJob,
  work: () => Promise<Result>,
): Promise<Result> {
  openJobs++;
  clearTimeout(idleTimer);
  const cancelled = new Promise<never>((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
  try {
    return await Promise.race([work(), cancelled]);
  } catch (error) {
    throw new Error(explain(error));
  } finally {
    openJobs--;
    if (openJobs === 0) idleTimer = setTimeout(closeBrowser, idleMs);
  }
}

function browserFor({ executable, sandbox }: BrowserAccess): Promise<Browser> {
  const program = `${executable} ${sandbox}`;
  if (running?.program === program) return running.browser;
  closeBrowser();
  const browser = launch({ executable, sandbox });
  const forget = (): void => {
    if (running?.browser === browser) running = undefined;
  };
  browser.then((started) => started.on('disconnected', forget), forget);
  running = { program, browser };
  return browser;
}

function closeBrowser(): void {
  running?.browser.then((browser) => browser.close()).catch(() => {});
  running = undefined;
}
