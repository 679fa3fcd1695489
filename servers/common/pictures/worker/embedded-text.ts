import readExif from 'exif-reader';
import { DomUtils, parseDocument } from 'htmlparser2';

const xmpFields = new Set(['dc:title', 'dc:description', 'dc:subject', 'dc:creator']);

/** Damaged EXIF is common, and no reason to lose the image. */
export function parseExif(exif: Buffer | undefined): Partial<ReturnType<typeof readExif>> {
  try {
    return exif ? readExif(exif) : {};
  } catch {
    return {};
  }
}

/** The title, description, keywords and authors, an entry for each value. */
export function xmpTexts(xmp: Buffer | undefined): { keyword: string; text: string }[] {
  if (!xmp) return [];
  const { children } = parseDocument(xmp.toString(), { xmlMode: true });
  return DomUtils.findAll(({ name }) => xmpFields.has(name), children).flatMap((field) => {
    const items = DomUtils.getElementsByTagName('rdf:li', field);
    return (items.length > 0 ? items : [field]).map((item) => ({
      keyword: field.name,
      text: DomUtils.textContent(item),
    }));
  });
}

/** The tags that Windows Explorer writes hold UTF-16. */
export function windowsText(value: unknown): string {
  return Array.isArray(value) || Buffer.isBuffer(value) ? Buffer.from(value).toString('utf16le') : '';
}
