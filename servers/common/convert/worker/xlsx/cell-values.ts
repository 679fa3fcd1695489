import { type Element, scanMarkup } from '../../markup-tree.js';
import { builtInFormat, type NumberFormat, numberFormat } from '../office/number-format.js';
import type { OfficePart } from '../office/package.js';

export interface RawCell {
  readonly type: string | undefined;
  readonly style: number;
  value: string;
  formula: string;
}

/** Turns what a sheet stores into what a reader sees. */
export class CellValues {
  private constructor(
    private readonly strings: readonly string[],
    private readonly formats: readonly NumberFormat[],
  ) {}

  static async of(workbook: OfficePart): Promise<CellValues> {
    const strings = sharedStrings(await workbook.office.text(workbook.targetsOfType('sharedStrings')[0]));
    const from1904 = /^(1|true)$/.test(workbook.root.child('workbookPr')?.attributes.date1904 ?? '');
    return new CellValues(strings, formatsOf((await workbook.related('styles')).root, from1904));
  }

  show({ type, style, value, formula }: RawCell): string {
    // A file that a program wrote may never have been calculated.
    if (value === '') return formula && type !== 'str' ? `=${formula}` : '';
    if (type === 's') return this.strings[Number(value)] ?? '';
    if (type === 'b') return /^\s*(1|true)\s*$/.test(value) ? 'TRUE' : 'FALSE';
    if (type === 'd') return value.replace(/T00:00(:00(\.0+)?)?Z?$/, '').replace('T', ' ');
    const isNumber = (type === undefined || type === 'n') && value.trim() !== '' && Number.isFinite(Number(value));
    return isNumber ? (this.formats[style] ?? numberFormat(''))(Number(value)) : unescapeText(value);
  }
}

/** Characters that XML cannot hold are written as `_x000D_`. */
function unescapeText(text: string): string {
  return text.replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}

function sharedStrings(xml: string): string[] {
  const strings: string[] = [];
  let current = '';
  let inText = false;
  // Japanese text carries its pronunciation along, which is not shown.
  let inReading = false;
  scanMarkup(xml, 'xml', {
    open(name) {
      inText = name === 't' && !inReading;
      if (name === 'rPh') inReading = true;
    },
    text(text) {
      if (inText) current += text;
    },
    close(name) {
      inText = false;
      if (name === 'rPh') inReading = false;
      if (name !== 'si') return;
      strings.push(unescapeText(current));
      current = '';
    },
  });
  return strings;
}

function formatsOf(styles: Element, from1904: boolean): NumberFormat[] {
  const declared = styles.child('numFmts')?.children() ?? [];
  const codes = new Map(declared.map(({ attributes }) => [Number(attributes.numFmtId), attributes.formatCode]));
  return (styles.child('cellXfs')?.find('xf') ?? []).map(({ attributes }) => {
    const id = Number(attributes.numFmtId);
    return numberFormat(codes.get(id) ?? builtInFormat(id), from1904);
  });
}
