import fc from 'fast-check';
import JSZip from 'jszip';
import { expect, test } from 'vitest';
import { ToolError } from '../../../../sdk/errors.js';
import { convertDocument } from '../../../../servers/common/convert/convert.js';
import { convertBytes } from '../../../../servers/common/convert/worker/convert-bytes.js';
import { docx, drawingText, eml, paragraph, pdf, pptx, shape, textAt, xlsx } from '../../../support/documents.js';
import { holds } from '../../../support/property.js';

const markdownOf = async (name, content) => (await convertBytes(Buffer.from(await content), name)).markdown;
const times = (length, make) => Array.from({ length }, (_, index) => make(index)).join('');

/** `changes` maps a part's name to a function of its XML. */
async function changed(file, changes) {
  const zip = await JSZip.loadAsync(await file);
  for (const [name, change] of Object.entries(changes)) zip.file(name, change(await zip.file(name)?.async('string')));
  return zip.generateAsync({ type: 'nodebuffer' });
}

test('an equation of fractions within fractions is read once', async () => {
  const fractions = `${'<m:f><m:num>'.repeat(60)}<m:t>x</m:t>${'</m:num><m:den><m:t>2</m:t></m:den></m:f>'.repeat(60)}`;
  expect(await markdownOf('a.docx', docx(paragraph(`<m:oMath>${fractions}</m:oMath>`)))).toContain('((x/2)/2)/2');
});

test('a slide with thousands of shapes is read from the top', async () => {
  const shapes = times(8000, (index) => shape(`n${index}`, { top: (8000 - index) * 100 }));
  expect(await markdownOf('a.pptx', pptx([{ shapes }]))).toMatch(/^## Slide 1\n\nn7999\n\nn7998.*n0$/s);
});

test('a diagram that is one long chain stays a shallow list', async () => {
  const points = times(
    12_000,
    (id) => `<pt modelId="${id}"><t>${drawingText(id)}</t></pt><cxn srcId="${id}" destId="${id + 1}"/>`,
  );
  const deck = changed(pptx([{ shapes: '<p:graphicFrame><relIds dm="d"/></p:graphicFrame>' }]), {
    'ppt/_rels/slide0.xml.rels': () => '<Relationship Id="d" Type="diagramData" Target="data.xml"/>',
    'ppt/data.xml': () => `<dataModel>${points}</dataModel>`,
  });
  expect(await markdownOf('a.pptx', deck)).toMatch(/\n- 0\n {3}- 1\n.*\n {24}- 11999$/s);
});

test('a date of nothing but brackets is no date', async () => {
  expect(await markdownOf('a.eml', eml({ from: 'a@example.com', date: '('.repeat(500_000) }))).toMatch(/Hello\.$/);
});

test('the entries of a table of contents are no headings', async () => {
  const page =
    textAt(72, 72, `1 Introduction ${'. '.repeat(9)}4`, 14) +
    textAt(72, 200, 'The text of the page goes on for a good while longer than that.');
  expect(await markdownOf('a.pdf', pdf([page]))).toContain('\n1 Introduction … 4');
});

test('a PDF with thousands of objects that break off is refused, and one with a few is repaired', async () => {
  const withBroken = (count) =>
    Buffer.concat([Buffer.from(pdf([textAt(72, 72, 'Whole')])), Buffer.from('99 0 obj\n<< /Type /Pa\n'.repeat(count))]);
  await expect(markdownOf('a.pdf', withBroken(8000))).rejects.toThrow('more than 200 of its objects break off');
  expect(await markdownOf('a.pdf', withBroken(20))).toContain('Whole');
});

test('an Office file with changed XML converts, or fails with a cause that is no fault of the reader', async () => {
  const table = `<w:tbl><w:tr><w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr>${paragraph('Cell')}</w:tc></w:tr></w:tbl>`;
  const slide = { shapes: shape('Title', { role: 'title' }) + shape('Text'), chart: { name: 'c', values: { a: 1 } } };
  const files = [
    ['a.docx', await docx(paragraph('Text') + table), 'word/document.xml'],
    ['a.xlsx', await xlsx({ S: { rows: [['a', [1, '0%']]], merges: ['A1:B1'] } }), 'xl/sheet0.xml', 'xl/styles.xml'],
    ['a.pptx', await pptx([slide]), 'ppt/slide0.xml', 'ppt/chart0.xml', 'ppt/presentation.xml'],
  ].flatMap(([name, file, ...parts]) => parts.map((part) => ({ name, file, part })));
  const values = fc.constantFrom('', '-1', '1e308', '999999999', '__proto__', 'A1:XFD1048576');
  const edits = fc.array(fc.tuple(fc.nat(), fc.constantFrom('value', 'drop', 'repeat'), values), { maxLength: 4 });
  const edit = (xml, [place, kind, value]) => {
    const targets = [
      ...xml.matchAll(kind === 'value' ? /(?<==")(?!http)[^"]*(?=")/g : /<([\w:]+)[^>]*?(\/>|>.*?<\/\1>)(?!$)/gs),
    ];
    const { 0: old = '', index = 0 } = targets[place % targets.length] ?? {};
    return xml.slice(0, index) + { value, drop: '', repeat: old.repeat(3) }[kind] + xml.slice(index + old.length);
  };
  await holds(
    fc.asyncProperty(fc.constantFrom(...files), edits, async ({ name, file, part }, steps) => {
      const bytes = changed(file, { [part]: (xml) => steps.reduce(edit, xml) });
      const outcome = await markdownOf(name, bytes).catch((error) => error.message);
      expect(outcome).not.toMatch(/undefined|\[object|Cannot read|is not a function|call stack|Invalid \w+ length/);
    }),
    100,
  );
});

test('a conversion that runs out of time names the file, and what to try', async () => {
  const stopped = new ToolError('The convert process was stopped after 110 s.');
  const context = { workers: { run: () => Promise.reject(stopped) }, databases: { cacheFile: () => ({}) } };
  const files = { stat: async () => ({ kind: 'file' }), locate: () => ({}) };
  await expect(convertDocument(context, files, 'a.pdf')).rejects.toThrow(/^a\.pdf was not converted within.*few pages/);
});
