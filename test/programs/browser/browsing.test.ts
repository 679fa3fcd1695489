import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { browserGateway, browsersUnder, hasNoBrowser, imagesIn, site } from '../../support/browser.js';
import { startModelProvider } from '../../support/model-provider.js';
import { allEnd } from '../../support/processes.js';

const form = `<title>Shop</title><h1>Sign in</h1>
<form method="post" action="/login">
  <label>Email <input name="email"></label>
  <label>Size <select name="size"><option>S</option><option>L</option></select></label>
  <label><input type="checkbox" name="news"> News</label><button>Log in</button>
</form>
<a href="/help" target="_blank">Help</a>
<button onclick="this.textContent = confirm('Sure?') ? 'Gone' : 'Kept'" id="remove">Remove</button>`;

const refOf = (text, name) => text.match(new RegExp(`"${name}"[^\\n]*\\[ref=(\\w+)\\]`))[1];

describe.skipIf(hasNoBrowser)('browse_web', () => {
  test('fills in a form over several calls, and posts it only with consent', async () => {
    const shop = await site({
      '/': form,
      '/help': '<h1>Help desk</h1>',
      '/login': (_, response) => response.writeHead(303, { location: '/me', 'set-cookie': ['a=1', 'b=2'] }).end(),
      '/me': (request, response) => response.end(`Cookies: ${request.headers.cookie}`),
    });
    const provider = await startModelProvider({ reply: () => 'It shows a form.' });
    const { ok, call, fails, questions } = await browserGateway(
      {},
      { servers: [shop], settings: provider.settings, answer: () => ({ action: 'accept', content: {} }) },
    );
    expect(await fails('browse_web', {})).toContain('No page is open');
    const opened = await call('browse_web', {
      url: shop.url,
      question: 'What is this?',
      viewport: { width: 600, height: 400 },
    });
    expect(opened.text).toMatch(/<untrusted-\w+>[\s\S]*It shows a form[\s\S]*Title: Shop[\s\S]*heading "Sign in"/);
    expect(await sharp(imagesIn(opened)[0]).metadata()).toMatchObject({ format: 'png', width: 600, height: 400 });
    expect(JSON.stringify(provider.requests[0].body)).toContain('data:image/png');

    const email = refOf(opened.text, 'Email');
    expect(await ok('browser_find_page_element', { description: 'email field', maxResults: 1 })).toContain(
      `textbox "Email" [ref=${email}]`,
    );
    const clickRemove = { action: 'click', selector: '#remove' };
    const dialogs = await ok('browse_web', {
      steps: [
        clickRemove,
        { action: 'text', selector: '#remove' },
        { ...clickRemove, acceptDialog: true },
        { action: 'evaluate', text: '() => 6 * 7' },
      ],
    });
    expect(dialogs).toMatch(/"Sure\?", and was cancelled[\s\S]*#remove: Kept[\s\S]*evaluate: 42[\s\S]*button "Gone"/);
    expect(await ok('browse_web', { steps: [{ action: 'click', selector: 'text=Help' }] })).toContain(
      'heading "Help desk"',
    );
    expect(await ok('browse_web', { steps: [{ action: 'close' }] })).toContain('Title: Shop');

    const failed = await fails('browse_web', {
      steps: [{ action: 'scroll' }, { action: 'click', ref: 'e999' }, { action: 'close' }],
    });
    expect(failed).toMatch(/^Step 2 failed[\s\S]*no element e999[\s\S]*heading "Sign in"/);
    const wrongOption = { action: 'select', selector: 'select', text: 'XL', ms: 300 };
    expect(await fails('browse_web', { steps: [wrongOption] })).toContain('The options are: S, L.');

    const steps = [
      { action: 'type', selector: '[name=email]', text: 'zoë@example.com' },
      { action: 'select', selector: 'select', text: 'L' },
      { action: 'check', selector: '[name=news]' },
      { action: 'click', selector: 'text=Log in' },
    ];
    expect(await ok('browse_web', { steps })).toContain('call again with send: true');
    expect(shop.requests.filter(({ method }) => method === 'POST')).toEqual([]);
    expect(questions).toEqual([]);
    expect(await ok('browse_web', { steps: [{ action: 'back' }, ...steps], send: true })).toContain(
      'Cookies: a=1; b=2',
    );
    expect(questions).toHaveLength(1);
    expect(shop.requests.find(({ method }) => method === 'POST').body).toBe(
      'email=zo%C3%AB%40example.com&size=L&news=on',
    );
  });

  test('opens workspace pages as people save them, and cuts a long snapshot', async () => {
    const { ok } = await browserGateway({
      'my site/index.html': `<h1>Café</h1><script type="module" src="/assets/app.js"></script>
        <iframe loading="lazy" src="data.json" style="margin-top: 20000px"></iframe>`,
      'my site/assets/app.js': 'document.body.append(await (await fetch("data.json")).text(), location.hash)',
      'my site/data.json': '"loaded"',
      'wide.html': Buffer.from('\ufeff<h1>Grüße</h1>', 'utf16le'),
      'old.html': Buffer.from('<meta charset="windows-1251"><h1>\xcf\xf0\xe8\xe2\xe5\xf2</h1>', 'latin1'),
      'long.html': Array.from({ length: 1500 }, (_, row) => `<p><button>Order ${row}</button></p>`).join(''),
    });
    expect(await ok('browse_web', { url: 'my site/index.html#top', screenshot: true })).toMatch(
      /Café[\s\S]*loaded.*#top/,
    );
    expect(await ok('browse_web', { url: 'wide.html' })).toContain('Grüße');
    expect(await ok('browse_web', { url: 'old.html' })).toContain('Привет');
    await ok('write_artifact', { path: 'report.html', content: '<h1>Saved</h1>' });
    expect(await ok('browse_web', { url: 'artifacts/report.html' })).toContain('heading "Saved"');

    expect(await ok('browse_web', { url: 'long.html' })).toMatch(/Only its start is below[\s\S]*<\/untrusted-\w+>$/);
    const ref = refOf(await ok('browser_find_page_element', { description: 'order 1499' }), 'Order 1499');
    expect(await ok('browse_web', { steps: [{ action: 'text', ref }] })).toContain(`text ${ref}: Order 1499`);
  });

  test('outlasts a cancelled call, and the browser ends when idle and with a killed server', async () => {
    const files = { 'a.html': '<h1>Here</h1>', 'stuck.html': '<script>for (;;);</script>' };
    const { ok, call, fails, transport, scratch } = await browserGateway(files, {
      settings: { browser: { idleSeconds: 3 } },
    });
    await ok('browse_web', { url: 'a.html' });
    await expect(call('browse_web', { url: 'stuck.html' }, { signal: AbortSignal.timeout(1000) })).rejects.toThrow();
    expect(await ok('browse_web', { url: 'a.html' })).toContain('Here');
    const idle = browsersUnder(transport.pid);
    expect(idle.length).toBeGreaterThan(0);
    await allEnd(idle);
    expect(await fails('browse_web', {})).toContain('No page is open');

    scratch.configure('settings.json', { browser: { sandbox: false } });
    await ok('browse_web', { url: 'a.html' });
    const orphans = browsersUnder(transport.pid);
    expect(orphans.length).toBeGreaterThan(0);
    process.kill(transport.pid, 'SIGKILL');
    await allEnd(orphans);
  });
});
