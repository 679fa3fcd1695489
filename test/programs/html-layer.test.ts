import sharp from 'sharp';
import { expect, test } from 'vitest';
import { browserGateway, hasNoBrowser } from '../support/browser.js';
import { loopback } from '../support/loopback.js';
import { shownImage } from '../support/media.js';
import { plain } from '../support/pictures.js';

test.skipIf(hasNoBrowser)('an html layer is drawn over the others, and loads no file or URL', async () => {
  const red = await plain(100, 100).png().toBuffer();
  const web = await loopback((_request, response) => response.end(red));
  const { call, scratch } = await browserGateway({ 'red.png': red }, { servers: [web], policy: { level: 'free' } });
  const images = ['red.png', `file://${scratch.path('red.png')}`, `${web.url}/red.png`].map((url) => `url(${url})`);
  const html = `<body style="margin: 0; background: ${images.join()}"><div style="width: 20px; height: 20px; background: blue"></div>`;

  const result = await call('render_image', {
    width: 100,
    height: 100,
    background: 'lime',
    layers: [{ kind: 'html', html, x: 10, y: 10 }],
  });
  const pixels = await sharp(shownImage(result)).removeAlpha().raw().toBuffer();
  const at = (place) => pixels.toString('hex', place * 101 * 3, place * 101 * 3 + 3);
  expect([at(5), at(20), at(60)]).toEqual(['00ff00', '0000ff', '00ff00']);
  expect(web.requests).toEqual([]);
});

test('an html layer asks before it starts the browser', async () => {
  const { pending } = await browserGateway({}, { allow: '' });
  expect(await pending('render_image', { width: 9, height: 9, layers: [{ kind: 'html', html: 'Hi' }] })).toMatch(
    /^ask_/,
  );
});
