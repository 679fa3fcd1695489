import type { Context } from '../../../sdk/context.js';
import type { OwnSite, Refusal } from '../../../sdk/page-proxy.js';
import { defineWorker, type Worker } from '../../../sdk/workers.js';
import browserSettings from './browser.settings.js';
import type { BrowserAccess } from './jobs.js';
import { findBrowser, startsBrowser } from './program.js';

/** The worker closes the browser by itself, and has this long for it. */
const closingMs = 5000;

type Methods = typeof import('./browser.worker.js');

export interface Browser {
  readonly worker: Worker<Methods>;
  /** For each job of the worker. */
  readonly access: BrowserAccess;
  readonly refusals: readonly Refusal[];
}

/**
 * Lends the browser to a call that has the effect `startsBrowser`. While `use` runs, its pages reach what the call may
 * reach, and afterwards nothing. A page that outlives the call needs a lasting `key`.
 */
export async function withBrowser<Result>(
  context: Context,
  { site, key = context.call.id }: { site: OwnSite; key?: string },
  use: (browser: Browser) => Promise<Result>,
): Promise<Result> {
  context.require(startsBrowser);
  const program = await findBrowser(context);
  const idleMs = context.settings.section(browserSettings).idleSeconds * 1000;
  const worker = defineWorker<Methods>({ name: 'browser', idleMs: idleMs + closingMs });
  const proxy = await context.net.openProxy(key, site);
  try {
    return await use({ worker, access: { ...program, proxy: proxy.login, idleMs }, refusals: proxy.refusals });
  } finally {
    proxy.close();
  }
}
