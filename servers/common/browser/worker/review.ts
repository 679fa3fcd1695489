import type { Page } from 'playwright-core';
import type { WorkerJob } from '../../../../sdk/workers.js';
import type { PageJob, Review } from '../jobs.js';
import { type Backdrop, measureContrast } from './contrast.js';
import { onPage } from './one-page.js';
import { maxHeight, screenshotOf } from './screenshots.js';
import { surveyPage } from './survey.js';

/** Text that fades in is measured as it ends up. An animation without an end throws. */
const finishAnimations = 'for (const animation of document.getAnimations()) try { animation.finish() } catch {}';

/** A constructed sheet, which a page's content security policy does not block. */
const hideText = `{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('* { -webkit-text-fill-color: transparent !important; text-decoration-color: transparent !important; transition: none !important }');
  document.adoptedStyleSheets.push(sheet);
}`;

export function review(input: PageJob, job: WorkerJob): Promise<Review> {
  return onPage(input, job, async (page) => {
    await page.evaluate(finishAnimations);
    const screenshot = await screenshotOf(page, true);
    const { layout, runs } = await page.evaluate(surveyPage);
    return { screenshot, layout, ...measureContrast(runs, await backdropOf(page)) };
  });
}

async function backdropOf(page: Page): Promise<Backdrop> {
  await page.evaluate(hideText);
  const png = await page.screenshot({ fullPage: true, clip: { x: 0, y: 0, width: maxHeight, height: maxHeight } });
  const { default: sharp } = await import('sharp');
  const { data, info } = await sharp(png)
    .removeAlpha()
    .toColourspace('srgb')
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
}
