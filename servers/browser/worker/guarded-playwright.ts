import { type Browser, type BrowserContextOptions, devices, errors } from 'playwright-core';
import type { BrowserAccess } from '../../common/browser/jobs.js';
import { localOrigin } from '../../common/browser/local-site.js';
import { launch, throughProxy } from '../../common/browser/worker/launch.js';

export interface GuardedPlaywright {
  readonly chromium: { launch(): Promise<Browser> };
  readonly [name: string]: unknown;
}

/** What a script gets as `playwright`: the machine's browser, whose pages go through the call's proxy. */
export function guardedPlaywright(access: BrowserAccess): GuardedPlaywright {
  async function launchGuarded(): Promise<Browser> {
    const browser = await launch(access);
    const newContext = browser.newContext.bind(browser);
    // `newPage` comes here too.
    browser.newContext = (options?: BrowserContextOptions) =>
      newContext({ baseURL: `${localOrigin}/`, ...options, ...throughProxy(access.proxy) });
    return browser;
  }
  const unavailable = (): never => {
    throw new Error('Only chromium.launch() is available here.');
  };
  const others = { launchPersistentContext: unavailable, connect: unavailable, connectOverCDP: unavailable };
  const absent = { ...others, launch: unavailable };
  return { chromium: { ...others, launch: launchGuarded }, firefox: absent, webkit: absent, devices, errors };
}
