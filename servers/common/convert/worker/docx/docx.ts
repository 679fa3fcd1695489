import JSZip from 'jszip';
import mammoth from 'mammoth';
import type { Conversion } from '../../document.js';
import { htmlToMarkdown } from '../../html.js';
import { inlineMarkdown } from '../../html-inline.js';
import { type Block, listItem } from '../../markdown.js';
import type { Element } from '../../markup-tree.js';
import { Graphics } from '../office/graphics.js';
import type { OfficePackage, OfficePart } from '../office/package.js';
import { commentLine, officeFacts } from '../office/properties.js';
import { Numbering } from './numbering.js';
import { type NoteKind, plainText, Story, type StoryContext } from './story.js';
import { Styles } from './styles.js';

const wordNamespace = 'http://schemas.openxmlformats.org/wordprocessingml/2006/main';

/** The styles are those that `Story` gives out. */
const styleMap = [
  ...[1, 2, 3, 4, 5, 6].map((level) => `p.Heading${level} => h${level}:fresh`),
  ...[0, 1, 2, 3, 4, 5, 6, 7, 8].map((depth) => `p.Item${depth} => p[data-depth='${depth}']:fresh`),
  'p.Markdown => p.markdown:fresh',
  'r.Label => label',
];

interface Note {
  readonly kind: NoteKind;
  readonly id: string | undefined;
  readonly mark: string;
}

/** Headers come first; notes, comments and footers follow the text. Tracked changes are shown as accepted. */
export async function convertDocx(office: OfficePackage): Promise<Conversion> {
  const main = await office.part(office.mainName);
  const styles = new Styles((await main.related('styles')).root);
  const notes = new Map<string, Note>();
  const counts = { notes: 0, comments: 0 };
  const context: StoryContext = {
    styles,
    numbering: new Numbering((await main.related('numbering')).root, styles),
    noteMark(kind, id) {
      const nextMark = (): string => (kind === 'comment' ? `[^c${++counts.comments}]` : `[^${++counts.notes}]`);
      const note = notes.get(`${kind} ${id}`) ?? { kind, id, mark: nextMark() };
      notes.set(`${kind} ${id}`, note);
      return note.mark;
    },
  };
  const stories = [
    await marginsOf(main, 'Header', context),
    (await storyOf(main, context)).blocks(main.root),
    await notesOf(main, notes.values(), context),
    await marginsOf(main, 'Footer', context),
  ];
  const comments = (await main.related('comments')).root.children('comment');
  const facts = await officeFacts(
    office,
    comments.map(({ attributes }) => attributes.author ?? ''),
  );
  return { ...facts, sections: [{ markdown: await toMarkdown(stories.join('')) }] };
}

async function storyOf(part: OfficePart, context: StoryContext): Promise<Story> {
  return new Story(context, part, await Graphics.of(part));
}

/** Each different header or footer once, unless it is only a page number. */
async function marginsOf(main: OfficePart, kind: 'Header' | 'Footer', context: StoryContext): Promise<string> {
  const byText = new Map<string, string>();
  for (const name of main.targetsOfType(kind.toLowerCase())) {
    const part = await main.office.part(name);
    const text = plainText(part.root) + part.root.find('textpath').map(({ attributes }) => attributes.string);
    if (/\p{L}/u.test(text)) byText.set(text, (await storyOf(part, context)).blocks(part.root, `${kind}: `));
  }
  return [...byText.values()].join('');
}

/** `notes` may grow on the way, since a note can have a comment. */
async function notesOf(main: OfficePart, notes: Iterable<Note>, context: StoryContext): Promise<string> {
  const sources = new Map<NoteKind, { story: Story; byId: Map<string | undefined, Element> }>();
  for (const kind of ['footnote', 'endnote', 'comment'] as const) {
    const part = await main.related(`${kind}s`);
    const byId = new Map(part.root.children(kind).map((note) => [note.attributes.id, note]));
    sources.set(kind, { story: await storyOf(part, context), byId });
  }
  let xml = '';
  for (const { kind, id, mark } of notes) {
    const source = sources.get(kind);
    const note = source?.byId.get(id);
    const lead = kind === 'comment' ? commentLine(note?.attributes.author, '') : '';
    if (source && note) xml += source.story.blocks(note, `${mark}: ${lead}`);
  }
  return xml;
}

async function toMarkdown(body: string): Promise<string> {
  const document = `<w:document xmlns:w="${wordNamespace}"><w:body>${body}</w:body></w:document>`;
  const buffer = await new JSZip()
    .file('word/document.xml', Buffer.from(document))
    .generateAsync({ type: 'nodebuffer' });
  const { value } = await mammoth.convertToHtml({ buffer }, { styleMap, includeDefaultStyleMap: false });
  return htmlToMarkdown(value, { hasNoLayoutTables: true, paragraph: specialParagraph }).markdown;
}

function specialParagraph(paragraph: Element): Block | undefined {
  if (paragraph.attributes.class === 'markdown') return { text: paragraph.text };
  const depth = paragraph.attributes['data-depth'];
  if (depth === undefined) return undefined;
  const label = paragraph.child('label');
  return listItem(inlineMarkdown(paragraph.nodes.filter((node) => node !== label)), Number(depth), label?.text);
}
