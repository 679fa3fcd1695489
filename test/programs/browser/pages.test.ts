import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { findProgram } from '../../../orchestrator/host/programs.js';
import { browserGateway, hasNoBrowser, imagesIn, site } from '../../support/browser.js';
import { startModelProvider } from '../../support/model-provider.js';
import { plain } from '../../support/pictures.js';

const faulty = `<!doctype html><body style="margin: 0; font: 16px sans-serif">
<div id="banner" style="width: 600px">Wide</div>
<p class="faint" style="color: #aaa">Faint</p>
<p style="color: oklch(1 0 0); background: linear-gradient(#ffe, #fff)">On a gradient</p>
<p id="tight" style="width: 50px; overflow: hidden; white-space: nowrap">This does not fit</p>
<img src="gone.png"><script>console.error('Oh no'); missing()</script>`;

const sound = `<!doctype html><body style="font: 16px sans-serif">
<div style="position: relative; color: white"><div style="position: absolute; inset: 0; background: navy"></div><p style="position: relative">Over a sibling</p></div>
<h1 style="color: #888">Large text needs less</h1>
<pre style="overflow-x: auto">${'scrolls '.repeat(100)}</pre>
<p style="width: 50px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis">Cut on purpose</p>
<span style="position: absolute; width: 1px; height: 1px; overflow: hidden; color: white">For screen readers</span>
<button disabled style="color: #ccc">Off</button>`;

describe.skipIf(hasNoBrowser)('pages', () => {
  test.skipIf(!findProgram('pdfinfo'))('create_pdf prints a file, a text and an address', async () => {
    const remote = await site({ '/': '<style>@page { size: A5 }</style><h1>From the web</h1>' });
    const { ok, fails, scratch } = await browserGateway(
      {
        'docs/invoice.html':
          '<link rel="stylesheet" href="print.css"><h1>Facture n° 7</h1><h1 id="sum"></h1><script>sum.append(6 * 7)</script>',
        'docs/print.css': '#sum { break-before: page }',
      },
      { servers: [remote] },
    );
    const poppler = (program, path, ...rest) =>
      execFileSync(program, [join(scratch.workspace, path), ...rest], { encoding: 'utf8' });
    expect(await ok('create_pdf', { path: 'docs/invoice.html', pageNumbers: true })).toMatch(
      /^Created docs\/invoice.pdf: 2 pages, [\d.]+ KiB\.$/,
    );
    expect(poppler('pdftotext', 'docs/invoice.pdf', '-')).toMatch(/Facture n° 7[\s\S]*1 ?\/ ?2[\s\S]*42/);

    const inline = { html: '<p>Hi</p><img src="gone.png">', output: 'a.pdf', format: 'Letter', landscape: true };
    expect(await ok('create_pdf', inline)).toMatch(/Parts may be missing[\s\S]*gone.png did not load/);
    expect(poppler('pdfinfo', 'a.pdf')).toContain('792 x 612');
    expect(await ok('create_pdf', { url: remote.url, output: 'a.pdf' })).toContain('Replaced a.pdf: 1 page');
    expect(await fails('create_pdf', { url: `${remote.url}/none`, output: 'a.pdf' })).toContain('status 404');
    expect(poppler('pdfinfo', 'a.pdf')).toContain('(A5)');
  });

  test('visual_review measures faults, finds none in a sound page, and adds a critique', async () => {
    const provider = await startModelProvider({ reply: () => 'The banner is too wide.' });
    const files = { 'faulty.html': faulty, 'sound.html': sound, 'shot.png': await plain(40, 30).png().toBuffer() };
    const { ok, call, fails, scratch } = await browserGateway(files);
    const result = await call('visual_review', { path: 'faulty.html' });
    const [desktop, phone] = result.text.split('At 390');
    expect(desktop).toContain('No critique');
    expect(desktop).not.toContain('wider than the window');
    expect(phone).toMatch(/210 px wider than the window[\s\S]*div#banner reaches 210 px[\s\S]*p#tight is cut off/);
    expect(phone).toMatch(/"On a gradient" in p: 1(\.0\d)?:1[\s\S]*"Faint" in p.faint: 2.32:1 \(#aaaaaa on #ffffff\)/);
    for (const error of ['Console: Oh no', 'missing is not defined (faulty.html:6)', 'gone.png did not load'])
      expect(phone).toContain(error);
    expect((await sharp(imagesIn(result)[0]).metadata()).width).toBe(1280);
    expect(await fails('visual_review', { path: 'shot.png' })).toContain('models.vision');

    scratch.configure('settings.json', { ...provider.settings, browser: { sandbox: false } });
    const text = await ok('visual_review', {
      path: 'sound.html',
      focus: 'the header',
      viewports: [{ width: 390, height: 600 }],
    });
    expect(text).toMatch(
      /Overflow: none\nLow contrast, among 4 texts: none\n\nConsole errors: none\n\nCritique by local\/eyes:\nThe banner/,
    );
    expect(JSON.stringify(provider.requests[0].body)).toMatch(/data:image\/png.*the header/);
    expect(await ok('visual_review', { path: 'shot.png' })).toContain('The banner is too wide.');
  });

  test('checkPageRenders approves a page that works, and says what is wrong with one that does not', async () => {
    const { ok } = await browserGateway({
      'index.html': '<div id="app"></div><script>app.innerHTML = "<h1>Ready</h1>"</script>',
      'faulty.html': faulty,
      'blank.html': '<div id="app"></div>',
    });
    const gate = async (input) =>
      JSON.parse(await ok('run_installed_script', { name: 'checkPageRenders', input })).output;
    const rejection = (words) => ({ decision: 'reject', message: expect.stringContaining(words) });
    expect(await gate({ selector: '#app h1' })).toMatchObject({ decision: 'approve' });
    expect(await gate({ selector: 'canvas' })).toMatchObject(rejection('Nothing visible matches canvas'));
    expect(await gate({ file: 'faulty.html' })).toMatchObject(rejection('missing is not defined'));
    expect(await gate({ file: 'blank.html' })).toMatchObject(rejection('The page is blank'));
    expect(await gate({ file: 'none.html' })).toMatchObject(rejection('none.html'));
  });
});
