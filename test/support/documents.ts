import { deflateSync } from 'node:zlib';
import JSZip from 'jszip';

/** Small documents, written as the formats' specifications give them. */

const openXml = 'http://schemas.openxmlformats.org';
const namespaces = Object.entries({
  w: 'wordprocessingml/2006/main',
  a: 'drawingml/2006/main',
  c: 'drawingml/2006/chart',
  p: 'presentationml/2006/main',
  r: 'officeDocument/2006/relationships',
})
  .map(([prefix, path]) => `xmlns:${prefix}="${openXml}/${path}"`)
  .join(' ');

const root = (name, content) => `<?xml version="1.0" encoding="UTF-8"?><${name} ${namespaces}>${content}</${name}>`;

/** Each link is `[id, type, target]`. */
function links(...entries) {
  const items = entries.map(([id, type, target]) => {
    const mode = target.startsWith('http') ? ' TargetMode="External"' : '';
    return `<Relationship Id="${id}" Type="${openXml}/officeDocument/2006/relationships/${type}" Target="${target}"${mode}/>`;
  });
  return `<Relationships xmlns="${openXml}/package/2006/relationships">${items.join('')}</Relationships>`;
}

function pack(main, parts, { author = '', created = '' } = {}) {
  const zip = new JSZip().file('_rels/.rels', links(['main', 'officeDocument', main]));
  zip.file('docProps/core.xml', root('coreProperties', `<creator>${author}</creator><created>${created}</created>`));
  for (const [name, content] of Object.entries(parts)) zip.file(name, content);
  return zip.generateAsync({ type: 'nodebuffer', compression: 'DEFLATE' });
}

export const run = (text, properties = '') =>
  `<w:r><w:rPr>${properties}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;

/** `content` is plain text or runs. */
export const paragraph = (content, properties = '') =>
  `<w:p><w:pPr>${properties}</w:pPr>${content.startsWith('<') ? content : run(content)}</w:p>`;

/** `parts` holds the content of `styles`, `numbering`, `footnotes` or `comments`. */
export function docx(body, { parts = {}, ...properties } = {}) {
  const names = Object.keys(parts);
  return pack(
    'word/document.xml',
    {
      'word/document.xml': root('w:document', `<w:body>${body}</w:body>`),
      'word/_rels/document.xml.rels': links(...names.map((name) => [name, name, `${name}.xml`]), [
        'site',
        'hyperlink',
        'https://example.com/terms',
      ]),
      ...Object.fromEntries(names.map((name) => [`word/${name}.xml`, root(`w:${name}`, parts[name])])),
    },
    properties,
  );
}

/** A sheet is `{ rows, merges }`. A cell is text, a number, `[number, format code]` or nothing. */
export function xlsx(sheets, { from1904 = false } = {}) {
  const codes = [];
  const cellXml = (cell, reference) => {
    if (cell === undefined) return '';
    if (typeof cell === 'string') return `<c r="${reference}" t="inlineStr"><is><t>${cell}</t></is></c>`;
    const [value, code] = [cell].flat();
    return `<c r="${reference}" s="${code ? codes.push(code) : 0}"><v>${value}</v></c>`;
  };
  const sheetXml = ({ rows, merges = [] }) => {
    const lines = rows.map((cells, row) => {
      const content = cells.map((cell, column) => cellXml(cell, `${String.fromCharCode(65 + column)}${row + 1}`));
      return `<row r="${row + 1}">${content.join('')}</row>`;
    });
    const merged = merges.map((range) => `<mergeCell ref="${range}"/>`).join('');
    return root('worksheet', `<sheetData>${lines.join('')}</sheetData><mergeCells>${merged}</mergeCells>`);
  };
  const names = Object.keys(sheets);
  const parts = Object.fromEntries(names.map((name, index) => [`xl/sheet${index}.xml`, sheetXml(sheets[name])]));
  const entries = names.map((name, index) => `<sheet name="${name}" r:id="s${index}"/>`).join('');
  const formats = codes.map(
    (code, index) => `<numFmt numFmtId="${164 + index}" formatCode="${code.replaceAll('"', '&quot;')}"/>`,
  );
  const styles = [0, ...codes.map((_, index) => 164 + index)].map((id) => `<xf numFmtId="${id}"/>`);
  return pack('xl/workbook.xml', {
    ...parts,
    'xl/workbook.xml': root('workbook', `<workbookPr date1904="${from1904}"/><sheets>${entries}</sheets>`),
    'xl/styles.xml': root('styleSheet', `<numFmts>${formats.join('')}</numFmts><cellXfs>${styles.join('')}</cellXfs>`),
    'xl/_rels/workbook.xml.rels': links(...names.map((_, index) => [`s${index}`, 'worksheet', `sheet${index}.xml`]), [
      'styles',
      'styles',
      'styles.xml',
    ]),
  });
}

export const drawingText = (text) => `<a:p><a:r><a:t>${text}</a:t></a:r></a:p>`;

export const shape = (text, { role, top = 0 } = {}) =>
  `<p:sp><p:nvSpPr><p:nvPr>${role ? `<p:ph type="${role}"/>` : ''}</p:nvPr></p:nvSpPr>
  <p:spPr><a:xfrm><a:off x="0" y="${top}"/><a:ext cx="900" cy="90"/></a:xfrm></p:spPr>
  <p:txBody>${drawingText(text)}</p:txBody></p:sp>`;

/** A slide is `{ shapes, notes, chart }`, and a chart `{ name, values }` with values by label. */
export function pptx(slides) {
  const tree = (shapes) => `<p:cSld><p:spTree>${shapes}</p:spTree></p:cSld>`;
  const points = (values) => values.map((value, index) => `<c:pt idx="${index}"><c:v>${value}</c:v></c:pt>`).join('');
  const parts = {};
  for (const [index, { shapes, notes = '', chart }] of slides.entries()) {
    const frame = chart ? '<p:graphicFrame><c:chart r:id="chart"/></p:graphicFrame>' : '';
    parts[`ppt/slide${index}.xml`] = root('p:sld', tree(shapes + frame));
    parts[`ppt/notes${index}.xml`] = root('p:notes', tree(shape(notes, { role: 'body' })));
    parts[`ppt/_rels/slide${index}.xml.rels`] = links(
      ['notes', 'notesSlide', `notes${index}.xml`],
      ['chart', 'chart', `chart${index}.xml`],
    );
    if (!chart) continue;
    const series = `<c:tx><c:v>${chart.name}</c:v></c:tx><c:cat>${points(Object.keys(chart.values))}</c:cat>
      <c:val>${points(Object.values(chart.values))}</c:val>`;
    const plot = `<c:chart><c:plotArea><c:barChart><c:ser>${series}</c:ser></c:barChart></c:plotArea></c:chart>`;
    parts[`ppt/chart${index}.xml`] = root('c:chartSpace', plot);
  }
  const entries = slides.map((_, index) => `<p:sldId r:id="s${index}"/>`).join('');
  return pack('ppt/presentation.xml', {
    ...parts,
    'ppt/presentation.xml': root('p:presentation', `<p:sldIdLst>${entries}</p:sldIdLst>`),
    'ppt/_rels/presentation.xml.rels': links(...slides.map((_, index) => [`s${index}`, 'slide', `slide${index}.xml`])),
  });
}

/** Draws a line of text, `top` points below the upper edge of the page. */
export const textAt = (left, top, text, size = 10) =>
  `BT /F1 ${size} Tf ${left} ${792 - top} Td (${text.replace(/[()\\]/g, '\\$&')}) Tj ET\n`;

/** A page that is one picture. */
export const scannedPage = 'q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q';

/** Each page is its drawing commands. */
export function pdf(pages, { author = '' } = {}) {
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${5 + 2 * index} 0 R`).join(' ')}] >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>',
    `<< /Author (${author}) >>`,
    ...pages.flatMap((commands, index) => {
      const stream = deflateSync(Buffer.from(commands, 'latin1')).toString('latin1');
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F1 3 0 R >> >> /Contents ${6 + 2 * index} 0 R >>`,
        `<< /Filter /FlateDecode /Length ${stream.length} >>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let body = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, '0')} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R /Info 4 0 R >>\nstartxref\n${body.length}\n%%EOF\n`;
  return Buffer.from(body + table + trailer, 'latin1');
}

/** `attachments` holds content by file name. */
export function eml({ body = 'Hello.', attachments = {}, ...headers }) {
  const head = Object.entries({ date: 'Mon, 4 Mar 2024 09:30:00 +0100', ...headers })
    .map(([name, value]) => `${name}: ${value}\n`)
    .join('');
  const text = `Content-Type: text/plain; charset=utf-8\n\n${body}\n`;
  const files = Object.entries(attachments).map(
    ([name, content]) =>
      `--cut\nContent-Type: application/octet-stream\nContent-Disposition: attachment; filename="${name}"\n` +
      `Content-Transfer-Encoding: base64\n\n${content.toString('base64')}\n`,
  );
  if (files.length === 0) return head + text;
  return `${head}Content-Type: multipart/mixed; boundary=cut\n\n--cut\n${text}${files.join('')}--cut--\n`;
}

export const mbox = (messages) =>
  messages
    .map((message) => `From - Mon Mar  4 09:30:00 2024\n${eml(message).replace(/^(>*From )/gm, '>$1')}\n`)
    .join('');
