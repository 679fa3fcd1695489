import fc from 'fast-check';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { escapeXml } from '../../../servers/common/convert/escape-xml.js';
import { gatewayWith } from '../../support/gateway.js';
import { loopback } from '../../support/loopback.js';
import { savedArtifact, shownImage } from '../../support/media.js';
import { plain } from '../../support/pictures.js';
import { holds } from '../../support/property.js';

async function pixelsOf(bytes) {
  const { data, info } = await sharp(bytes).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  const at = (x, y) => [...data.subarray((y * info.width + x) * 4).subarray(0, 4)];
  return { at, red: new Uint32Array(Uint8Array.from(data).buffer).filter((pixel) => pixel === 0xff0000ff).length };
}

const bars = {
  data: {
    values: [
      { name: 'a', amount: 1 },
      { name: 'b', amount: 3 },
    ],
  },
  mark: { type: 'bar', color: '#ff0000' },
  encoding: { x: { field: 'name' }, y: { field: 'amount', type: 'quantitative' } },
};

test('layers are placed, scaled, clipped and blended, the first lowest', async () => {
  const { call, ok, fails, scratch } = await gatewayWith(
    { 'blue.png': await plain(10, 5, 'blue').png().toBuffer() },
    { args: ['images'] },
  );
  const layers = [
    { kind: 'image', path: 'blue.png', x: -10, y: 0, width: 40 },
    { kind: 'pixels', rows: ['r.', '.😀'], palette: { r: 'red', '😀': '#00ff00' }, scale: 10, x: 20, y: 0 },
    {
      kind: 'svg',
      svg: '<svg viewBox="0 0 4 1"><rect width="4" height="1"/></svg>',
      x: 50,
      y: 45,
      width: 40,
      rotate: 90,
    },
    { kind: 'svg', svg: '<rect x="0" y="10" width="10" height="80" fill="red"/>', opacity: 0.5 },
    { kind: 'text', text: 'lost', x: 900, y: 900 },
  ];
  const result = await call('render_image', { width: 100, height: 100, layers, filename: 'mix' });
  expect(result.text).toContain(
    'Rendered 100x100. Saved as the artifact renders/mix.png.\nlayers[4]: It is empty, or lies outside',
  );
  expect(shownImage(result)).toEqual(savedArtifact(scratch, result.text));
  const { at } = await pixelsOf(shownImage(result));
  expect([at(15, 19), at(15, 20), at(25, 5), at(25, 15), at(35, 15)]).toEqual([
    [0, 0, 255, 255],
    [0, 0, 0, 0],
    [255, 0, 0, 255],
    [0, 0, 255, 255],
    [0, 255, 0, 255],
  ]);
  expect([at(70, 32)[3], at(52, 50)[3]]).toEqual([255, 0]);
  expect([at(5, 15), at(5, 50)]).toEqual([
    [128, 0, 128, 255],
    [255, 0, 0, 128],
  ]);

  const again = await ok('render_image', {
    width: 2000,
    height: 50,
    filename: 'again.jpg',
    layers: [{ kind: 'image', artifactPath: 'artifacts/renders/mix.png' }],
  });
  expect(await sharp(savedArtifact(scratch, again)).metadata()).toMatchObject({ format: 'jpeg', width: 2000 });

  const refusal = (layer, more) => fails('render_image', { width: 50, height: 50, layers: [layer], ...more });
  expect(await refusal({ kind: 'pixels', rows: ['x'], palette: {} })).toContain(
    'layers[0]: rows[0] has "x", which the palette lacks',
  );
  expect(await refusal({ kind: 'text', text: 'a', color: 'red" onload="x' })).toContain('is no colour');
  expect(await refusal({ kind: 'chart', dot: 'graph {}' })).toContain('the kind chart needs spec, and takes no dot');
  expect(await refusal({ kind: 'svg', svg: '<svg><g></svg>' })).toContain('not well-formed');
  expect(await refusal({ kind: 'svg', svg: '<g>'.repeat(100_000) })).toContain('nests more than 1000 deep');
  expect(await refusal({ kind: 'svg', svg: '<svg width="9000" height="9000"/>' })).toContain('too large to draw');
  expect(await refusal({ kind: 'image', path: '../blue.png' })).toMatch(/outside/);
  expect(await refusal({ kind: 'text', text: 'a' }, { filename: '../a.png' })).toContain('without folders');
});

test('charts and diagrams are drawn, and no layer loads a file or URL', async () => {
  const red = await plain(50, 50).png().toBuffer();
  const { call, fails, scratch } = await gatewayWith({
    'red.png': red,
    'red.css': 'rect { fill: red }',
    'rows.json': '[]',
  });
  const web = await loopback((_request, response) => response.end(red));
  const canvas = { width: 300, height: 200 };
  const redIn = async (layer) =>
    (await pixelsOf(shownImage(await call('render_image', { ...canvas, layers: [layer] })))).red;
  const refusal = (layer) => fails('render_image', { ...canvas, layers: [layer] });

  expect(await redIn({ kind: 'chart', spec: bars })).toBeGreaterThan(15_000);
  expect(
    await redIn({ kind: 'diagram', dot: 'digraph { node [style=filled fillcolor=red]; "<a> & b" -> c }' }),
  ).toBeGreaterThan(3000);
  expect(
    await redIn({
      kind: 'svg',
      svg: `<image width="50" height="50" xlink:href="data:image/png;base64,${red.toString('base64')}"/>`,
    }),
  ).toBe(2500);
  expect(await refusal({ kind: 'diagram', dot: 'digraph { a -> }' })).toContain('syntax error in line 1');
  expect(await refusal({ kind: 'chart', spec: { data: bars.data } })).toContain('Invalid specification');
  expect(
    await refusal({
      kind: 'chart',
      spec: { ...bars, transform: [{ calculate: 'datum.constructor.constructor("return 1")()', as: 'x' }] },
    }),
  ).toContain('cannot be drawn');

  for (const target of [scratch.path('red.png'), `file://${scratch.path('red.png')}`, `${web.url}/red.png`]) {
    expect(await refusal({ kind: 'svg', svg: `<image href="${target}" width="50" height="50"/>` })).toContain(
      'may not load',
    );
    expect(await refusal({ kind: 'diagram', dot: `digraph { a [image="${target}"] }` })).toContain('may not load');
    expect(
      await refusal({ kind: 'chart', spec: { ...bars, data: { url: target.replace('red.png', 'rows.json') } } }),
    ).toContain('may not load');
    expect(
      await refusal({ kind: 'chart', spec: { data: bars.data, mark: 'image', encoding: { url: { value: target } } } }),
    ).toContain('may not load');
    // These pass the check that words the error, and the renderer itself must leave them unread.
    const unread = `<svg xmlns:l="http://www.w3.org/1999/xlink"><style>@import url("${target.replace('.png', '.css')}");</style><rect width="9" height="9"/><image l:href="${target}" width="50" height="50"/></svg>`;
    expect(await redIn({ kind: 'svg', svg: unread })).toBe(0);
  }
  expect(
    await redIn({ kind: 'text', text: '</text><rect width="50" height="50" fill="red"/><text>', font: '" fill="red' }),
  ).toBe(0);
  expect(web.requests).toEqual([]);
});

test('any text can stand in XML', () => {
  const svgWith = (text) =>
    Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1" id="${text}"><desc>${text}</desc></svg>`);
  const texts = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string({ unit: fc.constantFrom(...'<>&"\']\0\x1b\uffff;#a', '\ud800') }),
  );
  return holds(
    fc.asyncProperty(texts, async (text) => (await sharp(svgWith(escapeXml(text))).metadata()).width === 1),
    100,
  );
});
