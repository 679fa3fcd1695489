import type { PDFPageProxy } from 'pdfjs-dist';
import { oneLine } from '../../markdown.js';
import { commentLine } from '../office/properties.js';
import { type Run, runsOf, withAccentsOnLetters } from './lines.js';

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
  /** One layer for each direction that text runs in, turned upright. The one with the most text is first. */
  readonly layers: readonly (readonly Run[])[];
  /** Filled-in form fields and comments, a line each. */
  readonly extras: readonly string[];
}

export async function readPageText(page: PDFPageProxy): Promise<PageText> {
  const { items, styles } = await page.getTextContent();
  const byAngle = new Map<number, Run[]>();
  items.forEach((item, order) => {
    if (!('str' in item) || item.str.trim() === '') return;
    const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0]: number[] = item.transform;
    const isVertical = styles[item.fontName]?.vertical === true;
    // In steps of 15°, which also straightens the slightly tilted text layer of a scan.
    const step = (Math.round((Math.atan2(b, a) * 12) / Math.PI) + (isVertical ? 18 : 24)) % 24;
    const [cos, sin] = [Math.cos((step * Math.PI) / 12), Math.sin((step * Math.PI) / 12)];
    const left = x * cos + y * sin;
    const size = Math.abs(a * d - b * c) / Math.hypot(a, b) || 1;
    const right = left + Math.abs(isVertical ? item.height : item.width);
    const pieces = byAngle.get(step) ?? [];
    pieces.push({
      text: withAccentsOnLetters(item.str),
      left,
      right,
      y: x * sin - y * cos,
      size,
      font: item.fontName,
      order,
    });
    byAngle.set(step, pieces);
  });
  const length = (runs: readonly Run[]): number => runs.reduce((total, { text }) => total + text.length, 0);
  const layers = [...byAngle.values()].map(runsOf).sort((one, other) => length(other) - length(one));
  const annotations: Annotation[] = await page.getAnnotations().catch(() => []);
  return { layers, extras: [...new Set(annotations.flatMap(describe))] };
}

function describe({ subtype, fieldName, alternativeText, fieldValue, contentsObj, titleObj }: Annotation): string[] {
  if (subtype === 'Widget') {
    const value = oneLine([fieldValue ?? []].flat().join(', '));
    return value === '' || value === 'Off'
      ? []
      : [`Form field ${oneLine(alternativeText || fieldName || '')}: ${value}`];
  }
  const text = subtype === 'Popup' || subtype === 'Link' ? '' : contentsObj?.str.trim();
  return text ? [commentLine(titleObj?.str, text)] : [];
}
