import fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { ToolError } from '../../../../sdk/errors.js';
import { selectPages } from '../../../../servers/common/convert/page-ranges.js';
import { convertBytes } from '../../../../servers/common/convert/worker/convert-bytes.js';
import { parseCsv } from '../../../../servers/common/convert/worker/csv.js';
import {
  docx,
  drawingText,
  eml,
  mbox,
  paragraph,
  pdf,
  pptx,
  run,
  scannedPage,
  shape,
  textAt,
  xlsx,
} from '../../../support/documents.js';
import { holds } from '../../../support/property.js';

const convert = async (name, content, options) => convertBytes(Buffer.from(await content), name, options);
const markdownOf = async (...args) => (await convert(...args)).markdown;

describe('Word', () => {
  test('headings and list items have the numbers that Word shows', async () => {
    const level = (depth, format, text) =>
      `<w:lvl w:ilvl="${depth}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
    const numbering = `<w:abstractNum w:abstractNumId="0">${level(0, 'decimal', '%1.')}${level(1, 'lowerLetter', '(%2)')}</w:abstractNum>
      <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`;
    const styles = '<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>';
    const at = (depth) => `<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="1"/></w:numPr>`;
    const title = `<w:pStyle w:val="berschrift1"/>${at(0)}`;
    const body = [
      paragraph('Scope', title),
      paragraph('goods', at(1)),
      paragraph('services', at(1)),
      paragraph('Price', title),
      paragraph('net', at(1)),
    ];
    expect(await markdownOf('a.docx', docx(body.join(''), { parts: { numbering, styles } }))).toMatch(
      /^# 1 Scope\n\n *- \(a\) goods\n *- \(b\) services\n\n# 2 Price\n\n *- \(a\) net$/,
    );
  });

  test('changes are accepted, hidden text is left out, and notes and comments follow the text', async () => {
    const content = `${run('Pay in ')}<w:del><w:r><w:delText>60</w:delText></w:r></w:del><w:ins>${run('30', '<w:b/>')}</w:ins>
      ${run(' secret', '<w:vanish/>')}${run(' days')}<w:r><w:footnoteReference w:id="7"/></w:r>${run(', see ')}
      <w:hyperlink r:id="site">${run('terms')}</w:hyperlink><w:r><w:commentReference w:id="0"/></w:r>`;
    const parts = {
      footnotes: `<w:footnote w:id="7">${paragraph('Calendar days.')}</w:footnote>`,
      comments: `<w:comment w:id="0" w:author="Ada Byrne">${paragraph('Too short?')}</w:comment>`,
    };
    expect((await markdownOf('a.docx', docx(paragraph(content), { parts }))).split('\n\n')).toEqual([
      'Pay in **30** days[^1], see [terms](https://example.com/terms)[^c1]',
      '[^1]: Calendar days.',
      '[^c1]: Comment by Ada Byrne: Too short?',
    ]);
  });

  test('merged cells keep the columns of a table aligned', async () => {
    const cell = (text, span = '') => `<w:tc><w:tcPr>${span}</w:tcPr>${paragraph(text)}</w:tc>`;
    const rows = [
      cell('Region', '<w:vMerge w:val="restart"/>') + cell('Sales', '<w:gridSpan w:val="2"/>'),
      cell('', '<w:vMerge/>') + cell('Q1') + cell('a|b'),
    ];
    const table = `<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join('')}</w:tbl>`;
    expect(await markdownOf('a.docx', docx(table))).toBe(
      '| Region | Sales | ← |\n| --- | --- | --- |\n| ↑ | Q1 | a\\|b |',
    );
  });
});

describe('Excel', () => {
  const lastRow = async (cells, options) =>
    (await markdownOf('a.xlsx', xlsx({ Data: { rows: [cells.map(() => 'h'), cells] } }, options))).split('\n').at(-1);

  test('NA and NULL stay words, and a blank stays empty', async () => {
    expect(await lastRow(['NA', undefined, 'NULL'])).toBe('| NA |  | NULL |');
  });

  test('numbers are shown in their formats, and dates in ISO 8601 from either start', async () => {
    const cells = [[5, '"$"#,##0.00'], [5, '#,##0\\ [$€-407]'], [0.125, '0.0%'], [45_323, 'm/d/yy'], 0.1 + 0.2];
    expect(await lastRow(cells)).toBe('| $5.00 | 5 € | 12.5% | 2024-02-01 | 0.3 |');
    expect(await lastRow([[43_861.5, 'd.m.yy h:mm']], { from1904: true })).toBe('| 2024-02-01 12:00 |');
  });

  test('a header that is merged across three columns shows its span', async () => {
    const rows = [
      ['Sales', undefined, undefined, 'Note'],
      [1, 2, 3, 'ok'],
    ];
    expect(await markdownOf('a.xlsx', xlsx({ Year: { rows, merges: ['A1:C1'] }, Spare: { rows: [] } }))).toBe(
      '## Sheet: Year\n\n| Sales | ← | ← | Note |\n| --- | --- | --- | --- |\n| 1 | 2 | 3 | ok |\n\n## Sheet: Spare\n\n[Empty.]',
    );
  });
});

describe('PowerPoint', () => {
  test('shapes come from the top down, followed by speaker notes', async () => {
    const shapes = shape('Lower', { top: 500 }) + shape('Upper', { top: 200 }) + shape('Plan', { role: 'title' });
    expect(await markdownOf('a.pptx', pptx([{ shapes, notes: 'Pause here.' }]))).toBe(
      '## Slide 1: Plan\n\nUpper\n\nLower\n\n### Speaker notes\n\nPause here.',
    );
  });

  test('a merged header shows its span, and a chart its data', async () => {
    const cell = (text, flags = '') => `<a:tc ${flags}><a:txBody>${drawingText(text)}</a:txBody></a:tc>`;
    const header = cell('Sales', 'gridSpan="3"') + cell('', 'hMerge="1"').repeat(2);
    const shapes = `<p:graphicFrame><a:tbl><a:tr>${header}</a:tr><a:tr>${cell(1) + cell(2) + cell(3)}</a:tr></a:tbl></p:graphicFrame>`;
    const deck = pptx([{ shapes }, { shapes: '', chart: { name: 'Units', values: { North: 4, South: 7 } } }]);
    expect(await markdownOf('a.pptx', deck, { pages: '1' })).toBe(
      '## Slide 1\n\n| Sales | ← | ← |\n| --- | --- | --- |\n| 1 | 2 | 3 |',
    );
    expect(await markdownOf('a.pptx', deck, { pages: '2' })).toContain(
      '|  | Units |\n| --- | --- |\n| North | 4 |\n| South | 7 |',
    );
  });
});

describe('PDF', () => {
  test('two columns are read one after the other, under their heading, with broken words mended', async () => {
    const column = (left, lines) => lines.map((line, index) => textAt(left, 120 + 12 * index, line)).join('');
    const page = [
      textAt(72, 80, 'Harbour report', 18),
      column(72, [
        'The harbour opened in spring after a long and dif-',
        'ficult winter in which the old stone pier gave way',
        'and had to be built again.',
      ]),
      column(320, [
        'Traffic has since grown in each month of the year',
        'and the board now expects that a second pier will',
        'be needed soon.',
      ]),
    ];
    expect((await markdownOf('a.pdf', pdf([page.join('')]))).split('\n\n')).toEqual([
      '## Page 1 of 1',
      '### Harbour report',
      expect.stringMatching(/^The harbour .* difficult winter .* built again\.$/),
      expect.stringMatching(/^Traffic has .* needed soon\.$/),
    ]);
  });

  test('text that lines up becomes a table', async () => {
    const rows = [
      ['Item', 'Count', 'Price'],
      ['Rope', '4', '12.50'],
      ['Anchor', '', '80.00'],
    ];
    const page = rows.flatMap((row, down) =>
      row.map((cell, across) => textAt(72 + 120 * across, 100 + 16 * down, cell)),
    );
    expect(await markdownOf('a.pdf', pdf([page.join('')]))).toContain(
      '| Item | Count | Price |\n| --- | --- | --- |\n| Rope | 4 | 12.50 |\n| Anchor |  | 80.00 |',
    );
  });

  test('borders tell merged and wrapped cells apart', async () => {
    const level = (top, from = 70) => `${from} ${792 - top} ${370 - from} 0.5 re f\n`;
    const upright = (left, from = 90) => `${left} ${792 - from} m ${left} 632 l S\n`;
    const borders = [level(90), level(110, 170), level(130), level(160), upright(70), upright(170), upright(270, 110)];
    const cells = [
      [72, 114, 'Service'],
      [260, 104, 'Fee'],
      [172, 124, 'Monthly'],
      [272, 124, 'Yearly'],
      [72, 142, 'Hosting and'],
      [72, 154, 'Backups'],
      [272, 148, '900'],
    ];
    const page = [
      textAt(72, 60, 'Before.'),
      ...borders,
      ...cells.map((cell) => textAt(...cell)),
      textAt(72, 200, 'After.'),
    ];
    expect(await markdownOf('a.pdf', pdf([page.join('')]))).toContain(
      'Before.\n\n| Service | Fee | ← |\n| --- | --- | --- |\n| ↑ | Monthly | Yearly |\n| Hosting and Backups |  | 900 |\n\nAfter.',
    );
  });

  test('a cell of two lines stays in the row that it is centred on', async () => {
    const cells = [
      [72, 100, 'Item'],
      [200, 100, 'Note'],
      [72, 122, 'Rope'],
      [200, 116, 'Made in'],
      [200, 128, 'Kiel'],
      [72, 144, 'Anchor'],
      [200, 144, 'Heavy'],
    ];
    expect(await markdownOf('a.pdf', pdf([cells.map((cell) => textAt(...cell)).join('')]))).toContain(
      '| Rope | Made in Kiel |\n| Anchor | Heavy |',
    );
  });

  test('a scan is an error, and a scanned page among others is marked', async () => {
    await expect(convert('a.pdf', pdf([scannedPage]))).rejects.toThrow(/^a\.pdf has no text layer\. .*ocr: true/);
    expect(await markdownOf('a.pdf', pdf([textAt(72, 72, 'Cover'), scannedPage]))).toContain(
      '## Page 2 of 2\n\n[No text layer on this page',
    );
  });

  test('page ranges select each page once, in order', () => {
    expect(selectPages('7, 2-3,3,9-', 10)).toEqual([2, 3, 7, 9, 10]);
    for (const ranges of ['0', '3-1', 'two', '1,,2'])
      expect(() => selectPages(ranges, 10)).toThrow('no list of ranges');
  });
});

describe('mail, CSV and HTML', () => {
  test('a message has its headers decoded, and its attachments read', async () => {
    const attachments = { 'offer.docx': await docx(paragraph('Ten crates.')), 'photo.jpg': Buffer.from([0xff, 0xd8]) };
    const message = eml({
      from: '=?ISO-8859-1?Q?J=F6rg?= <j@example.com>',
      subject: '=?UTF-8?B?R3LDvMOfZQ==?=',
      attachments,
    });
    expect(await markdownOf('a.eml', message)).toMatch(
      /^# Grüße\n\n- From: Jörg <j@example.com>\n- Date: 2024-03-04 09:30:00\+01:00\n\nHello\.\n\n## Attachment: offer\.docx .*\n\nTen crates\.\n\n## Attachment: photo\.jpg .*$/,
    );
  });

  test('a mailbox is cut at its messages, and not at a From in a body', async () => {
    const { markdown, parts } = await convert(
      'a.mbox',
      mbox([{ subject: 'One', body: 'x\n\nFrom here on' }, { subject: 'Two' }]),
    );
    expect(markdown).toContain('\nFrom here on');
    expect(parts.map(({ line }) => markdown.split('\n')[line - 1])).toEqual(['# One', '# Two']);
  });

  test('CSV reads alike in each encoding, line ending and delimiter', async () => {
    const text = 'Name;Preis\r\n"Käse; weiß";1,50\r\nNA;\r\n';
    const encodings = ['utf8', 'utf16le', 'utf16be'].map((name) => iconv.encode(text, name, { addBOM: true }));
    for (const bytes of [...encodings, iconv.encode(text, 'windows-1252')])
      expect(await markdownOf('a.csv', bytes)).toBe(
        '| Name | Preis |\n| --- | --- |\n| Käse; weiß | 1,50 |\n| NA |  |',
      );
  });

  test('commas and line breaks inside quoted cells do not outvote the semicolons between them', () => {
    expect(parseCsv('"one";"two"\n"a,\n,b";"c\n,d"\n"e";"f,g"')).toEqual([
      ['one', 'two'],
      ['a,\n,b', 'c\n,d'],
      ['e', 'f,g'],
    ]);
  });

  test('any quoted CSV comes back cell for cell', () => {
    const cell = fc.string({ unit: fc.constantFrom(...'ab ,;"\n\té'), maxLength: 5 }).map((text) => `x${text}x`);
    const table = fc.array(fc.tuple(cell, cell, cell), { minLength: 1, maxLength: 5 });
    holds(
      fc.property(table, fc.constantFrom(',', ';', '\t'), (body, delimiter) => {
        const rows = [['one', 'two', 'three'], ...body];
        const lines = rows.map((row) => row.map((text) => `"${text.replaceAll('"', '""')}"`).join(delimiter));
        expect(parseCsv(lines.join('\n'))).toEqual(rows);
      }),
      150,
    );
  });

  test('a page is decoded by its meta tag, and loses its scripts', async () => {
    const page = '<meta charset="windows-1251"><script>track()</script><h1>Привет</h1><ol><li>мир</li></ol>';
    expect(await markdownOf('a.html', iconv.encode(page, 'windows-1251'))).toBe('# Привет\n\n1. мир');
  });
});

describe('files that give no text', () => {
  const compoundFile = (stream) =>
    Buffer.concat([Buffer.from('d0cf11e0a1b11ae1', 'hex'), Buffer.alloc(64), Buffer.from(stream, 'utf16le')]);

  test.each([
    ['a.xlsx', 'is password-protected', compoundFile('EncryptedPackage')],
    ['a.doc', 'is a Word 97-2003 file', compoundFile('WordDocument')],
    ['a.docx', 'is damaged: it is empty', ''],
    ['a.docx', 'is damaged: its zip container is cut off', docx('').then((bytes) => bytes.subarray(0, 300))],
    ['a.pdf', 'is damaged: it holds a web page', '<!DOCTYPE html><title>Log in</title>'],
    ['a.pdf', 'is a Git LFS pointer', 'version https://git-lfs.github.com/spec/v1\n'],
    ['a.csv', 'is too large to convert', Buffer.alloc(33 * 1024 * 1024, 'a')],
  ])('%s %s', async (name, cause, content) => {
    await expect(convert(name, content)).rejects.toThrow(`${name} ${cause}`);
  });

  test('a file with changed bytes converts, or fails with its name and a cause', async () => {
    const files = [
      ['a.docx', await docx(paragraph('Text'))],
      ['a.xlsx', await xlsx({ S: { rows: [['a', 1]] } })],
      ['a.pdf', pdf([textAt(72, 72, 'Text')])],
      ['a.eml', Buffer.from(eml({ from: 'a@example.com' }))],
    ];
    const changes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 6 });
    await holds(
      fc.asyncProperty(fc.constantFrom(...files), changes, async ([name, original], edits) => {
        const bytes = Buffer.from(original);
        for (const [place, value] of edits) bytes[place % bytes.length] = value;
        const outcome = await markdownOf(name, bytes).catch((error) => error);
        if (outcome instanceof ToolError) expect(outcome.message).toMatch(/^a\.\w+ (is|has) /);
        else expect(outcome).toBeTypeOf('string');
      }),
      80,
    );
  });
});
