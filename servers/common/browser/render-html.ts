import { randomUUID } from 'node:crypto';
import type { Context } from '../../../sdk/context.js';
import { withBrowser } from './engine.js';
import type { Viewport } from './jobs.js';
import { inlinePageUrl, localSite } from './local-site.js';

/** A PNG that is transparent where the page paints nothing. Needs the effect `startsBrowser`. No files, no network. */
export function renderHtml(context: Context, { html, ...viewport }: Viewport & { html: string }): Promise<Buffer> {
  const site = { ...localSite({ html }), isAlone: true };
  return withBrowser(context, { site, key: randomUUID() }, async ({ worker, access }) =>
    Buffer.from(await context.workers.run(worker, 'capture', { access, url: inlinePageUrl, viewport })),
  );
}
