import type { Locator, Page } from 'playwright-core';
import type { Screenshot } from '../jobs.js';

/** Models refuse a picture with a longer side. */
export const maxHeight = 7680;
const maxPngBytes = 700_000;

export async function screenshotOf(page: Page, fullPage = false): Promise<Screenshot> {
  const size = fullPage && (await page.evaluate<[number, number]>(pageSize));
  const clip = size
    ? { x: 0, y: 0, width: Math.min(size[0], maxHeight), height: Math.min(size[1], maxHeight) }
    : undefined;
  const picture = await smallEnough((format) => page.screenshot({ ...format, fullPage, clip }));
  return { ...picture, isCut: size && size[1] > maxHeight };
}

export async function screenshotOfElement(element: Locator): Promise<Screenshot> {
  return { ...(await smallEnough((format) => element.screenshot(format))), isCut: false };
}

const pageSize = `(({ scrollWidth, scrollHeight }) => [scrollWidth, scrollHeight])(document.scrollingElement ?? document.documentElement)`;

async function smallEnough(
  take: (format: { type: 'png' | 'jpeg'; quality?: number }) => Promise<Buffer>,
): Promise<Omit<Screenshot, 'isCut'>> {
  const data = await take({ type: 'png' });
  if (data.length <= maxPngBytes) return { data, mediaType: 'image/png' };
  return { data: await take({ type: 'jpeg', quality: 70 }), mediaType: 'image/jpeg' };
}
