import type { PDFPageProxy } from 'pdfjs-dist';
import type { TextItem } from 'pdfjs-dist/types/src/display/api.js';
import { oneLine } from '../../markdown.js';
import { commentLine } from '../office/properties.js';
import { withLettersRestored } from './glyphs.js';
import { layersOf } from './layout.js';
import { linesOf, type Piece } from './lines.js';
import { type Rulings, readRulings } from './rulings.js';
import { mayHoldTable } from './tables.js';
import type { Tag } from './tags.js';

/** The fields of pdf.js's annotations that are used here; it gives them no type. */
interface Annotation {
  readonly subtype?: string;
  readonly fieldName?: string;
  readonly alternativeText?: string;
  readonly fieldValue?: string | readonly string[] | null;
  readonly contentsObj?: { readonly str: string };
  readonly titleObj?: { readonly str: string };
}

export interface PageText {
  readonly pieces: readonly Piece[];
  /** The page's structure, where the file records it. */
  readonly tags?: Tag;
  readonly rulings?: Rulings;
  /** Filled-in form fields and comments, a line each. */
  readonly extras: readonly string[];
}

export async function readPageText(page: PDFPageProxy): Promise<PageText> {
  const tree = await page.getStructTree().catch(() => null);
  const tags = tree?.children.length ? tree : undefined;
  const { items, styles } = await page.getTextContent({ includeMarkedContent: tags !== undefined });
  const pieces: Piece[] = [];
  const openMarks: (string | undefined)[] = [];
  for (const item of items) {
    if ('str' in item) {
      const place = placeOf(item, styles[item.fontName]?.vertical === true);
      const text = withLettersRestored(item.str);
      if (text.trim())
        pieces.push({ ...place, text, font: item.fontName, order: pieces.length, mark: openMarks.at(-1) });
    } else if (item.type === 'endMarkedContent') openMarks.pop();
    else openMarks.push(item.id ?? openMarks.at(-1));
  }
  const annotations: Annotation[] = await page.getAnnotations().catch(() => []);
  return {
    pieces,
    tags,
    rulings: await rulingsIfNeeded(page, pieces),
    extras: [...new Set(annotations.flatMap(describe))],
  };
}

/** They take longer to read than the text does, so a page with no text side by side goes without. */
async function rulingsIfNeeded(page: PDFPageProxy, pieces: readonly Piece[]): Promise<Rulings | undefined> {
  const [runs = []] = layersOf(pieces);
  const angle = pieces.find(({ order }) => order === runs[0]?.order)?.angle ?? 0;
  return mayHoldTable(linesOf(runs)) ? readRulings(page, angle).catch(() => undefined) : undefined;
}

/** Where the text is once the page is turned so that it runs from left to right. */
function placeOf(item: TextItem, isVertical: boolean): Pick<Piece, 'angle' | 'left' | 'right' | 'y' | 'size'> {
  const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0]: number[] = item.transform;
  // In steps of 15°, which also straightens the slightly tilted text layer of a scan.
  const angle = (Math.round((Math.atan2(b, a) * 12) / Math.PI) * 15 + (isVertical ? 270 : 360)) % 360;
  const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  const left = x * cos + y * sin;
  const right = left + Math.abs(isVertical ? item.height : item.width);
  return { angle, left, right, y: x * sin - y * cos, size: Math.abs(a * d - b * c) / Math.hypot(a, b) || 1 };
}

function describe({ subtype, fieldName, alternativeText, fieldValue, contentsObj, titleObj }: Annotation): string[] {
  if (subtype === 'Widget') {
    const value = oneLine([fieldValue ?? []].flat().join(', '));
    const name = oneLine(alternativeText || fieldName || '');
    return value === '' || value === 'Off' ? [] : [`Form field ${name}: ${value}`];
  }
  const text = subtype === 'Popup' || subtype === 'Link' ? '' : contentsObj?.str.trim();
  return text ? [commentLine(titleObj?.str, text)] : [];
}
