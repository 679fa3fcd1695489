import { setTimeout as sleep } from 'node:timers/promises';
import { errors, type Locator, type Page } from 'playwright-core';
import { ToolError } from '../../../../sdk/errors.js';
import { shorten } from '../../../../sdk/wording.js';
import type { Screenshot } from '../jobs.js';
import type { Step } from '../steps.js';
import type { PageWatch } from './page-watch.js';
import { screenshotOf, screenshotOfElement } from './screenshots.js';

const elementMs = 5000;
const maxTextChars = 1_000_000;
const untilParsed = { waitUntil: 'domcontentloaded' } as const;

const scrolls: Readonly<Record<string, number>> = { down: 0.9, up: -0.9, bottom: 1e4, top: -1e4 };

/** Returns what the step found, if it looks for something. */
export async function perform(step: Step, page: Page, watch: PageWatch): Promise<string | Screenshot | undefined> {
  const { action, text = '', key, url = '', ms } = step;
  if (step.ref || step.selector) return performOn(await elementOf(step, page), step);
  switch (action) {
    case 'navigate':
      return `status ${await watch.open(page, url)}`;
    case 'back':
    case 'forward': {
      const before = page.url();
      const response = await (action === 'back' ? page.goBack(untilParsed) : page.goForward(untilParsed));
      return response || page.url() !== before ? undefined : 'there is no such page';
    }
    case 'reload':
      return `status ${(await page.reload(untilParsed))?.status()}`;
    case 'press':
      return nothing(page.keyboard.press(key ?? ''));
    case 'scroll':
      return nothing(scroll(page, text || 'down'));
    case 'wait':
      if (!text) return nothing(sleep(ms ?? 1000));
      return nothing(appears(page.getByText(text), `No text ${JSON.stringify(text)} appeared`, ms));
    case 'close':
      return nothing(page.close());
    case 'screenshot':
      return screenshotOf(page, step.fullPage);
    case 'evaluate':
      return shorten(JSON.stringify(await page.evaluate(called(text))) ?? 'undefined', maxTextChars);
    default:
      return textIn(page.locator(':root'));
  }
}

async function performOn(element: Locator, step: Step): Promise<string | Screenshot | undefined> {
  const { action, text = '', key, ms = elementMs } = step;
  const options = { timeout: ms };
  switch (action) {
    case 'click':
    case 'check':
    case 'uncheck':
    case 'hover':
      return nothing(element[action](options));
    case 'type':
      await element.fill(text, options);
      return key ? nothing(element.press(key, options)) : undefined;
    case 'press':
      return nothing(element.press(key ?? '', options));
    case 'select':
      return nothing(element.selectOption(text, options)).catch(async (error) => {
        if (!(error instanceof errors.TimeoutError)) throw error;
        const known = await element.locator('option').allInnerTexts();
        throw new ToolError(`It could not select ${JSON.stringify(text)}. The options are: ${known.join(', ')}.`);
      });
    case 'scroll':
      return nothing(element.scrollIntoViewIfNeeded(options));
    case 'wait':
      return nothing(appears(element, 'It did not become visible', ms));
    case 'screenshot':
      return screenshotOfElement(element);
    case 'text':
      // allInnerTexts does not resolve a ref.
      return step.ref ? shorten(await element.innerText(options), maxTextChars) : textIn(element);
    default:
      throw new ToolError(`${action} takes no ref or selector.`);
  }
}

async function elementOf({ ref, selector = '', ms = elementMs, action }: Step, page: Page): Promise<Locator> {
  if (ref) {
    const element = page.locator(`aria-ref=${ref}`);
    if (await element.count().catch(() => 0)) return element;
    throw new ToolError(`The page has no element ${ref} now. Take a ref from the newest snapshot, or use a selector.`);
  }
  const element = page.locator(selector);
  await element
    .first()
    .waitFor({ state: 'attached', timeout: ms })
    .catch((error) => {
      throw error instanceof errors.TimeoutError ? new ToolError(`Nothing matched within ${ms / 1000} s.`) : error;
    });
  if ((await element.count()) === 1 || action === 'text' || action === 'wait') return element;
  const visible = element.filter({ visible: true });
  const matches = await visible.count();
  if (matches > 1) throw new ToolError(`${matches} elements match. Use a ref, or a narrower selector.`);
  return visible;
}

async function appears(element: Locator, complaint: string, timeout = elementMs): Promise<void> {
  await element
    .filter({ visible: true })
    .first()
    .waitFor({ timeout })
    .catch(() => {
      throw new ToolError(`${complaint} within ${timeout / 1000} s.`);
    });
}

/** With the wheel, which also moves a pane that scrolls by itself. */
async function scroll(page: Page, direction: string): Promise<void> {
  const screens = scrolls[direction];
  if (typeof screens !== 'number') throw new ToolError('scroll takes the text up, down, top or bottom.');
  const { width = 0, height = 0 } = page.viewportSize() ?? {};
  await page.mouse.move(width / 2, height / 2);
  await page.mouse.wheel(0, screens * height);
  await sleep(200);
}

async function textIn(element: Locator): Promise<string> {
  return shorten((await element.allInnerTexts()).join('\n').trim(), maxTextChars) || '(no text)';
}

/** Models write a function as often as an expression. */
function called(code: string): string {
  const isFunction = /^\s*(async\s*)?(\(\s*\)\s*=>|function\b)/.test(code) && !/\)\s*\(\s*\)\s*;?\s*$/.test(code);
  return isFunction ? `(${code.replace(/;\s*$/, '')})()` : code;
}

async function nothing(work: Promise<unknown>): Promise<undefined> {
  await work;
  return undefined;
}
