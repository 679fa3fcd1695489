import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, test, vi } from 'vitest';
import which from 'which';
import { describedServer, signIn, startConsole } from '../support/console.js';
import { connect } from '../support/gateway.js';
import { lacks, Scratch } from '../support/scratch.js';

const inChromium = test.skipIf(lacks('chromium'));
const markup = '<img src=x onerror="document.title=1"><b>bold</b>';
const cart = `export function total(items: Item[]): number {
  const sum = items.reduce((all, item) => all + item.price, 0);
  return Math.round(sum * 100) / 100;
}
`;

/** With GEZEL_SCREENSHOTS set to a folder, `picture` saves the page there, light and dark. */
async function openPage(scratch) {
  const { link, child } = await startConsole(scratch);
  const browser = await chromium.launch({ executablePath: which.sync('chromium'), env: scratch.env });
  scratch.defer(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, locale: 'en-GB' });
  const faults = [];
  page.on('pageerror', ({ message }) => faults.push(message));
  page.on('console', (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()));
  page.on('request', (request) => request.url().startsWith(new URL(link).origin) || faults.push(request.url()));
  page.setDefaultTimeout(30_000);
  await page.goto(link);

  const picture = async (name, fullPage = false) => {
    const folder = process.env.GEZEL_SCREENSHOTS;
    for (const colorScheme of folder ? ['dark', 'light'] : []) {
      await page.emulateMedia({ colorScheme });
      await page.waitForTimeout(500);
      await page.screenshot({ path: join(folder, `${name}-${colorScheme}.png`), fullPage, caret: 'initial' });
    }
  };
  const sees = (text) => page.getByText(text).first().waitFor();
  const click = (name, within = page) => within.getByRole('button', { name }).first().click();
  const visit = (name) => page.getByRole('navigation', { name: 'Pages' }).getByRole('link', { name }).click();
  return { page, browser, link, child, faults, picture, sees, click, visit, dialog: page.getByRole('dialog').last() };
}

inChromium('approvals arrive live, and the history shows and undoes what followed', async () => {
  const scratch = new Scratch({ 'src/cart.ts': cart, 'README.md': '# Shop\n', 'private/pay.csv': '' });
  const { page, browser, link, child, faults, picture, sees, click, visit, dialog } = await openPage(scratch);
  const client = await connect(scratch, [], { name: 'claude-desktop' });
  await sees('Nothing is waiting for you');
  expect(page.url()).not.toContain('code=');
  await picture('approvals-empty');

  const edit = client.ok('replace_in_file', {
    path: 'src/cart.ts',
    find: 'item.price',
    replace: 'item.price * item.quantity',
  });
  await sees('item.price * item.quantity');
  const asked = client.ok('ask_user_question', {
    question: 'Should totals include VAT?',
    choices: ['Include it', 'Leave it out'],
  });
  await sees('Should totals include VAT?');
  expect(await page.title()).toMatch(/^\(2\)/);
  await picture('approvals');
  await page.getByLabel('Leave it out').check();
  await click('Allow once');
  await edit;
  await page.waitForTimeout(1000);
  await click('Answer');
  expect(await asked).toContain('Leave it out');

  const refused = client.fails('run_shell', { command: `echo '${markup}'` });
  await sees(`$ echo '${markup}'`);
  expect(await page.locator('main img, main b').count()).toBe(0);
  await page.getByRole('button', { name: 'Allow once', disabled: false }).waitFor();
  await page.keyboard.type('jn', { delay: 50 });
  await page.getByLabel('Reason').fill('Not now.');
  await page.keyboard.press('Enter');
  expect(await refused).toContain('Not now.');

  await client.ok('read_file', { path: 'README.md' });
  await client.ok('grep_files', { pattern: 'total' });
  await client.fails('read_file', { path: 'src/crat.ts' });
  await client.ok('read_file', { path: 'private/pay.csv' });
  await page.keyboard.press('2');
  await sees('Chain whole');
  await picture('history');
  await page.keyboard.press('/');
  await page.keyboard.type('quantity');
  await page.getByLabel('Outcome').selectOption('ok');
  await vi.waitUntil(async () => (await page.locator('.event').count()) === 1, { timeout: 20_000 });
  await page.locator('.event').click();
  await dialog.locator('.added').waitFor();
  await picture('history-call');
  await click('Undo this call');
  await dialog.getByText('undone').waitFor();
  expect(scratch.read('src/cart.ts')).toBe(cart);
  await page.keyboard.press('Escape');

  await visit('Security');
  await click('Add rule');
  await page.getByLabel('Path').fill('private/**');
  await sees('It would change 1 of the last');
  await picture('security-rule');
  await click('Save rule');
  await sees('Added the rule');
  expect(await client.fails('read_file', { path: 'private/pay.csv' })).toContain('rule 1');
  await click('Add secret');
  await page.getByLabel('Name').fill('SHOP_KEY');
  await page.getByLabel('Value').fill('a-value-that-stays-hidden');
  await click('Store');
  await sees('Stored SHOP_KEY');
  await click('Create token');
  await page.getByLabel('Name').fill('ci');
  await click('Create', dialog);
  await sees(/gzl_/);
  await picture('security', true);
  expect(await page.content()).not.toContain('stays-hidden');
  await click('lockdown');
  await page.getByRole('button', { name: 'lockdown', pressed: true }).waitFor();
  await click('standard');
  await click('Loosen');
  await sees('The level is now standard.');

  await page.reload();
  await sees('SHOP_KEY');
  const stranger = await browser.newPage();
  await stranger.goto(link);
  await stranger.getByText('Open the console with a new link').waitFor();
  child.kill();
  await sees('Gezel does not answer');
  expect(faults).toEqual([]);
});

inChromium('a server is added from a file, and a script is written, run and attached to a step', async () => {
  const scratch = new Scratch({ 'README.md': '# Shop\n', 'docs/a.md': '' });
  const description = join(scratch.root, 'description');
  writeFileSync(description, `Search the wiki. ${markup}`);
  scratch.configure('settings.json', { thirdParty: true });
  const { page, faults, picture, sees, click, visit, dialog } = await openPage(scratch);
  const client = await connect(scratch, [], { name: 'claude-code' });

  await visit('Toolsets');
  await click('Add toolset');
  const config = JSON.stringify({ mcpServers: { wiki: describedServer(description) } }, null, 2);
  const file = { name: 'mcp.json', mimeType: 'application/json', buffer: Buffer.from(`\ufeff${config}`, 'utf16le') };
  await page.locator('input[type=file]').setInputFiles(file);
  await sees('Would import 1 server');
  await picture('toolsets-add');
  await click('Import');
  await click('Check');
  await sees('wiki answers.');
  await page.locator('summary', { hasText: 'wiki' }).first().click();
  await sees(markup);
  await picture('toolsets');
  await page.getByLabel('Role or gezel').selectOption('reviewer');
  await page.getByRole('switch', { name: 'Holds wiki', checked: false }).click();
  await sees('The role reviewer now holds wiki.');

  await visit('Scripts');
  await sees('Pick a script');
  await picture('scripts-empty');
  await click('New script');
  await page.getByLabel('Name').fill('count-files');
  await click('Create');
  await page.locator('.cm-content').click();
  await page.keyboard.press('Control+End');
  await page.keyboard.type('await gezel.fs.');
  await page.getByRole('option', { name: 'listAll' }).waitFor();
  await picture('scripts-completions');
  await page.keyboard.insertText("write('out.txt', input.endin);");
  await sees('needs the capability workspace.write');
  await sees("Property 'endin' does not exist");
  await visit('History');
  await visit('Scripts');
  await page.getByRole('link', { name: 'count-files' }).click();
  await click('Discard');
  await click('Lose your edits?');
  await page.getByRole('button', { name: 'Saved' }).waitFor();
  const source = (await page.locator('.cm-line').allTextContents()).join('\n');
  expect(source).not.toContain('out.txt');
  await page.locator('.cm-content').click();
  await page.keyboard.press('Control+a');
  await page.keyboard.press('Backspace');
  await page.keyboard.insertText(
    `${source.replace("'workspace.read'", "$&, 'workspace.write'")}await gezel.fs.write('out.txt', paths.join('\\n'));\n`,
  );
  await page.getByLabel('ending').fill('a.md');
  await click('Save and run');
  await click('Allow once', dialog);
  await sees('"files": 1');
  expect(scratch.read('out.txt')).toBe('docs/a.md');
  await picture('scripts', true);
  await page.getByRole('link', { name: 'Changes and undo' }).click();
  await page.locator('.tree ul ul').getByText('gezel.fs.listAll').waitFor();
  await picture('history-run');
  await click('Undo this run');
  await sees('Undid 1 change');
  expect(scratch.exists('out.txt')).toBe(false);

  await visit('Tasks');
  await sees('No tasks in this project yet');
  const steps = [{ name: 'Outline' }, { name: 'Write' }, { name: 'Review', terminal: true }];
  for (const title of ['Write the changelog', 'Translate the catalogue'])
    await client.ok('create_task', { title, steps, description: 'Customers can read what is new in this release.' });
  await client.ok('advance_task_step', { ref: 'work/1', stepId: 'outline' });
  await client.ok('set_task_status', { ref: 'work/2', status: 'paused' });
  const todos = [
    { content: 'Read the commits', status: 'completed' },
    { content: 'Group them by area', status: 'in_progress' },
    { content: 'Link the guides', status: 'pending' },
  ];
  await client.ok('todowrite', { todos });
  await sees('Group them by area');
  await page.getByRole('link', { name: 'Write the changelog' }).click();
  await click('Attach script', page.locator('[data-status=active]'));
  await dialog.getByLabel('Script').selectOption('checkFileExists (standard)');
  await dialog.getByRole('textbox').first().fill('CHANGELOG.md');
  await picture('tasks-attach');
  await click('Attach', dialog);
  await sees('checkFileExists is attached');
  await client.fails('advance_task_step', { ref: 'work/1', stepId: 'write' });
  await sees('attempt 1 of 4');
  await picture('tasks-steps');
  await page.keyboard.press('Escape');
  await page.locator('.task').getByText('gate rejected').waitFor();
  await picture('tasks');
  expect(await page.locator('main img, main b').count()).toBe(0);
  expect(faults).toEqual([]);
});

inChromium('the browser tool cannot use a link that it has come across, even where loopback is allowed', async () => {
  const scratch = new Scratch();
  scratch.configure('settings.json', { network: { allowPrivate: ['127.0.0.1'] } });
  const { link } = await startConsole(scratch);
  const client = await connect(scratch, ['--allow', 'network,send,exec']);
  expect((await client.call('browse_web', { url: link })).text).toContain(
    "Gezel's console, which only the user may use",
  );
  expect((await signIn(scratch, link)).session).toBeTypeOf('string');
});
