import type { Page } from 'playwright-core';
import { ToolError } from '../../../../sdk/errors.js';
import type { WorkerJob } from '../../../../sdk/workers.js';
import type { Loaded, PageJob, PrintOptions } from '../jobs.js';
import { PageWatch } from './page-watch.js';
import { asJob, newContext } from './shared-browser.js';
import { inTime } from './waiting.js';

const patience = { quietMs: 250, limitMs: 10_000 };
const workMs = 60_000;

/** Nobody scrolls, so what would load on the way down is asked for now. */
const loadLazyContent = `for (const lazy of document.querySelectorAll('[loading=lazy]')) lazy.loading = 'eager'`;

const showsSomething = `!document.body || document.body.innerText.trim() !== '' || [document.body, ...document.body.querySelectorAll('*')].some((element) => {
  const { width, height } = element.getBoundingClientRect();
  const { backgroundColor, backgroundImage } = getComputedStyle(element);
  const isPainted = element !== document.body && (backgroundColor !== 'rgba(0, 0, 0, 0)' || backgroundImage !== 'none');
  const isContent = element.shadowRoot || element.matches('img, svg, canvas, video, iframe, object, embed, input, textarea, select, button');
  return width > 0 && height > 0 && (isPainted || isContent);
})`;

const pageNumberFooter = `<div style="width: 100%; text-align: center; font: 9px sans-serif; color: #555">
  <span class="pageNumber"></span> / <span class="totalPages"></span></div>`;

/** Loads a page in a context of its own, and closes that after `work`. */
export function onPage<Result>(
  { access, url, viewport }: PageJob,
  job: WorkerJob,
  work: (page: Page) => Promise<Result>,
): Promise<Result & Loaded> {
  return asJob(access, job, async () => {
    const context = await newContext(access, viewport);
    const close = (): void => void context.close().catch(() => {});
    job.signal.addEventListener('abort', close);
    try {
      const watch = new PageWatch(context);
      const page = await context.newPage();
      const status = await watch.open(page, url);
      // A page that moves on by itself takes the script's context with it.
      await inTime(page.evaluate(loadLazyContent).catch(() => {}));
      await watch.settle(patience);
      const result = await inTime(work(page), workMs);
      return { ...result, status, problems: watch.takeProblems() };
    } finally {
      close();
    }
  });
}

export async function capture(input: PageJob, job: WorkerJob): Promise<Uint8Array> {
  return (await onPage(input, job, async (page) => ({ png: await page.screenshot({ omitBackground: true }) }))).png;
}

export function print(input: PageJob & PrintOptions, job: WorkerJob): Promise<Loaded & { pdf: Uint8Array }> {
  const { format, landscape, margin, pageNumbers } = input;
  return onPage(input, job, async (page) => ({
    pdf: await page.pdf({
      format,
      landscape,
      margin: { top: margin, right: margin, bottom: margin, left: margin },
      preferCSSPageSize: true,
      printBackground: true,
      tagged: true,
      outline: true,
      ...(pageNumbers && {
        displayHeaderFooter: true,
        headerTemplate: '<span></span>',
        footerTemplate: pageNumberFooter,
      }),
    }),
  }));
}

/** `shortfall` says what the page should show and does not. */
export function check(
  input: PageJob & { selector?: string },
  job: WorkerJob,
): Promise<Loaded & { shortfall?: string }> {
  const { selector } = input;
  return onPage(input, job, async (page) => {
    if (!selector) return { shortfall: (await page.evaluate(showsSomething)) ? undefined : 'The page is blank.' };
    const matching = page.locator(selector).filter({ visible: true });
    await matching.count().catch(() => {
      throw new ToolError(`${selector} is not a valid selector.`, 'invalid');
    });
    const shortfall = await matching
      .first()
      .waitFor({ timeout: 3000 })
      .then(
        () => undefined,
        () => `Nothing visible matches ${selector}.`,
      );
    return { shortfall };
  });
}
