import readExif from 'exif-reader';
import { DomUtils, parseDocument } from 'htmlparser2';
import type { Metadata } from 'sharp';
import { cut } from '../../../sdk/authoring.js';
import type { ImageFacts } from '../image-index.js';

const maxMetadataChars = 2000;
const xmpFields = new Set(['dc:title', 'dc:description', 'dc:subject', 'dc:creator']);

/** What people and cameras wrote into an image: EXIF, XMP and PNG text. GPS positions are never read out. */
export function embeddedFacts({ exif, xmp, comments = [] }: Metadata): Pick<ImageFacts, 'taken' | 'metadata'> {
  const { Image: image = {}, Photo: photo = {} } = parseExif(exif);
  // Most cameras repeat their maker in the model.
  const camera = image.Model?.startsWith?.(image.Make ?? '') ? [image.Model] : [image.Make, image.Model];
  const texts = [
    ...xmpTexts(xmp),
    image.ImageDescription,
    ...[image.XPTitle, image.XPSubject, image.XPKeywords, image.XPComment].map(windowsText),
    ...comments.filter(({ keyword }) => !/^(date:|exif:|Raw profile)/.test(keyword)).map(({ text }) => text),
    image.Artist,
    camera.join(' '),
  ];
  const clean = texts.map((text) => (typeof text === 'string' ? text.replace(/[\s\0]+/g, ' ').trim() : ''));
  return {
    taken: dayOf(photo.DateTimeOriginal ?? image.DateTime),
    metadata: cut([...new Set(clean.filter(Boolean))].join('; '), maxMetadataChars).toWellFormed(),
  };
}

/** Damaged EXIF is common, and no reason to lose the image. */
function parseExif(exif: Buffer | undefined): Partial<ReturnType<typeof readExif>> {
  try {
    return exif ? readExif(exif) : {};
  } catch {
    return {};
  }
}

function xmpTexts(xmp: Buffer | undefined): string[] {
  if (!xmp) return [];
  const { children } = parseDocument(xmp.toString(), { xmlMode: true });
  return DomUtils.findAll(({ name }) => xmpFields.has(name), children).flatMap((field) => {
    const items = DomUtils.getElementsByTagName('rdf:li', field);
    return (items.length > 0 ? items : [field]).map((item) => DomUtils.textContent(item));
  });
}

/** The tags that Windows Explorer writes hold UTF-16. */
function windowsText(value: unknown): string {
  return Array.isArray(value) || Buffer.isBuffer(value) ? Buffer.from(value).toString('utf16le') : '';
}

/** A camera whose clock was never set writes zeros. */
function dayOf(date: unknown): string | null {
  return date instanceof Date && date.getUTCFullYear() > 1900 ? date.toISOString().slice(0, 10) : null;
}
