import type { Metadata } from 'sharp';
import { cut } from '../../../sdk/authoring.js';
import { parseExif, windowsText, xmpTexts } from '../../common/pictures/worker/embedded-text.js';
import type { ImageFacts } from '../image-index.js';

const maxMetadataChars = 2000;

/** What people and cameras wrote into an image: EXIF, XMP and PNG text. GPS positions are never read out. */
export function embeddedFacts({ exif, xmp, comments = [] }: Metadata): Pick<ImageFacts, 'taken' | 'metadata'> {
  const { Image: image = {}, Photo: photo = {} } = parseExif(exif);
  // Most cameras repeat their maker in the model.
  const camera = image.Model?.startsWith?.(image.Make ?? '') ? [image.Model] : [image.Make, image.Model];
  const texts = [
    ...xmpTexts(xmp).map(({ text }) => text),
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

/** A camera whose clock was never set writes zeros. */
function dayOf(date: unknown): string | null {
  return date instanceof Date && date.getUTCFullYear() > 1900 ? date.toISOString().slice(0, 10) : null;
}
