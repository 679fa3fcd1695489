import { describe, expect, test } from 'vitest';
import { browserGateway, hasNoBrowser, site } from '../../support/browser.js';

const counter = `<title>Counter</title><button class="big" onclick="setTimeout(() => count.value++, 100)">Add</button>
<output id="count">0</output><input value="x" disabled><ul><li>one<li>two</ul>`;

const spec = `import { test, expect, type Page } from '@playwright/test';
const open = (page: Page) => page.goto('/index.html');
test.describe('counter', () => {
  test.beforeEach(async ({ page }) => { await open(page); });
  test('adds', async ({ page }) => {
    await page.getByRole('button', { name: 'Add' }).click();
    await expect(page.locator('#count')).toHaveText('1');
    await expect(page).toHaveTitle(/Count/);
    await expect(page).toHaveURL('/index.html');
    await expect(page.locator('li')).toHaveText(['one', 'two']);
    await expect(page.locator('li')).not.toHaveCount(3);
    await expect(page.locator('input')).toBeDisabled();
    await expect(page.locator('input')).toHaveAttribute('value', 'x');
    await expect(page.locator('ul')).toHaveCSS('display', 'block');
    await expect(page.locator('dialog')).not.toBeVisible();
    expect({ a: [1], b: undefined }).toEqual({ a: [1] });
  });
  test.skip('later', async () => {});
});
`;

const failing = `import { test, expect } from '@playwright/test';
test('wrong', async ({ page }) => {
  await page.goto('index.html');
  await expect(page.locator('#count')).toHaveText('5', { timeout: 100 });
});
test('unknown', async ({ page }) => { await expect(page).toHaveScreenshot(); });
`;

describe.skipIf(hasNoBrowser)('run_playwright_script', () => {
  test('runs tests, and reports a failure with its line', async () => {
    const { ok, fails } = await browserGateway({
      'index.html': counter,
      'e2e/bad.spec.js': `\ufeff${failing.replaceAll('\n', '\r\n')}`,
    });
    await ok('write_artifact', { path: 'counter.spec.ts', content: spec });
    expect(await ok('run_playwright_script', { path: 'counter.spec.ts' })).toMatch(
      /passed: counter > adds[\s\S]*1 passed, 0 failed, 1 skipped/,
    );
    expect(await fails('run_playwright_script', { path: 'e2e/bad.spec.js' })).toMatch(
      /toHaveText\('5'\) failed. Received: '0'\n.*bad.spec.js:4:[\s\S]*toHaveScreenshot is not built in[\s\S]*0 passed, 2 failed/,
    );
  });

  test('runs scripts, whose pages obey the address rules', async () => {
    const [open, closed] = [await site({ '/': counter }), await site({ '/': counter })];
    const { ok, fails } = await browserGateway(
      {
        'plain.cjs': `const { chromium } = require('playwright');
          (async () => {
            const browser = await chromium.launch({ headless: false });
            const page = await browser.newPage();
            for (const url of ['${open.url}', '${closed.url}']) console.log((await page.goto(url)).status(), await page.title());
            await browser.close();
          })();`,
        'exported.mjs': `export default async ({ page }) => { await page.goto('${open.url}'); return page.locator('li').allInnerTexts(); }`,
        'endless.mjs': `console.log('begun'); await new Promise(() => setInterval(() => {}, 1000));`,
      },
      { servers: [open] },
    );
    expect(await ok('run_playwright_script', { path: 'plain.cjs' })).toMatch(
      /200 Counter\n502[\s\S]*private or local address/,
    );
    expect(closed.requests).toEqual([]);
    expect(await ok('run_playwright_script', { path: 'exported.mjs' })).toMatch(/"one",\s+"two"/);
    expect(await fails('run_playwright_script', { path: 'endless.mjs', timeoutMs: 2000 })).toContain(
      'Timed out after 2 s',
    );
  });
});
