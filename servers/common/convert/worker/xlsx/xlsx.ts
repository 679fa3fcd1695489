import type { Conversion, Section } from '../../document.js';
import { heading, joinBlocks, listItem, prose } from '../../markdown.js';
import { titledTable } from '../../markdown-table.js';
import { Element } from '../../markup-tree.js';
import { drawingText } from '../office/drawing-text.js';
import { Graphics } from '../office/graphics.js';
import { type OfficePackage, OfficePart } from '../office/package.js';
import { commentLine, officeFacts } from '../office/properties.js';
import { CellValues } from './cell-values.js';
import { sheetRows } from './sheet.js';

interface CellComment {
  readonly cell: string | undefined;
  readonly author: string | undefined;
  readonly text: string;
}

/** Each sheet as a table, followed by its charts, text boxes and comments. */
export async function convertXlsx(office: OfficePackage): Promise<Conversion> {
  const workbook = await office.part(office.mainName);
  const values = await CellValues.of(workbook);
  const sections: Section[] = [];
  const commenters: string[] = [];
  for (const { attributes } of workbook.root.child('sheets')?.children() ?? []) {
    const { name = '', id, state = 'visible' } = attributes;
    // A module of macros is listed as a sheet, but has no part.
    if (!id) continue;
    const partName = office.require(workbook.targetOf(id), `the sheet ${name}`);
    // The cells are streamed, so this part stands for the sheet's links alone.
    const sheet = new OfficePart(office, new Element(''), await office.linksOf(partName));
    const comments = await commentsOf(sheet, workbook);
    for (const { author } of comments) commenters.push(author ?? '');
    const content = joinBlocks([
      titledTable(sheetRows(await office.text(partName), values)),
      ...(await drawingsOf(sheet)),
      ...comments.map(({ cell, author, text }) => listItem(commentLine(author, text, cell), 0)),
    ]);
    const title = heading(2, `Sheet: ${name}${state === 'visible' ? '' : ' (hidden)'}`);
    sections.push({ label: `sheet ${name}`, markdown: `${title}\n\n${content || '[Empty.]'}` });
  }
  return { ...(await officeFacts(office, commenters)), sections };
}

async function drawingsOf(sheet: OfficePart): Promise<string[]> {
  const drawing = await sheet.related('drawing');
  const boxes = drawing.root.find('txBody').map((body) => prose(drawingText(body, drawing)));
  return [...(await Graphics.of(drawing)).within(drawing.root), ...new Set(boxes)];
}

/** A threaded comment is also stored as a plain one, wrapped in a notice for older versions of Excel. */
async function commentsOf(sheet: OfficePart, workbook: OfficePart): Promise<CellComment[]> {
  const people = (await workbook.related('person')).root.children();
  const threaded = (await sheet.related('threadedComment')).root.children('threadedComment').map((comment) => ({
    cell: comment.attributes.ref,
    author: people.find(({ attributes }) => attributes.id === comment.attributes.personId)?.attributes.displayName,
    text: comment.child('text')?.text ?? '',
  }));
  const { root } = await sheet.related('comments');
  const authors = root.find('author');
  const threadedCells = new Set(threaded.map(({ cell }) => cell));
  const plain = root.find('comment').map((comment) => {
    const author = authors[Number(comment.attributes.authorId)]?.text;
    const text = comment
      .find('t')
      .map((piece) => piece.text)
      .join('');
    return { cell: comment.attributes.ref, author, text: text.replace(`${author}:`, '') };
  });
  return [...threaded, ...plain.filter(({ cell }) => !threadedCells.has(cell))];
}
