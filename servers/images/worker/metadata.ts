import { createHash } from 'node:crypto';
import sharp, { type Metadata } from 'sharp';
import { shorten } from '../../../sdk/authoring.js';
import type { MediaFile } from '../../common/media/media-input.js';
import { asUtf8, decoding } from '../../common/pictures/worker/decoding.js';
import { parseExif, windowsText, xmpTexts } from '../../common/pictures/worker/embedded-text.js';

const maxTextChars = 4000;
const maxTexts = 50;
/** Offsets within the file, and makers' own records. */
const internalTag = /Tag$|Offsets?$|^MakerNote$|^\d+$/;
/** Some programs copy the whole of EXIF or XMP into PNG text, position included. */
const copiedRecord = /^(exif:|Raw profile|XML:com\.adobe\.xmp)|gps/i;

type Exif = ReturnType<typeof parseExif>;

export async function readMetadata({
  name,
  bytes,
  includeLocation,
}: MediaFile & { includeLocation: boolean }): Promise<object> {
  const header = await decoding(name, () =>
    sharp(asUtf8(bytes), { failOn: 'none', limitInputPixels: false }).metadata(),
  );
  const { Image: image, Photo: photo, GPSInfo: gps } = parseExif(header.exif);
  const location = locationOf(gps);
  return {
    path: name,
    format: formatOf(header),
    ...header.autoOrient,
    bytes: bytes.length,
    sha256: createHash('sha256').update(bytes).digest('hex'),
    colourSpace: header.space,
    hasAlpha: header.hasAlpha,
    frames: header.pages,
    exif: readableTags({ ...image, ...photo }),
    text: embeddedTexts(header),
    hasLocation: location !== undefined,
    location: includeLocation ? location : undefined,
  };
}

function formatOf({ format, compression }: Metadata): string {
  if (format !== 'heif') return format;
  return compression === 'av1' ? 'avif' : 'heic';
}

function readableTags(tags: Record<string, unknown>): Record<string, unknown> {
  const readable = Object.entries(tags).filter(([tag]) => !internalTag.test(tag));
  return Object.fromEntries(readable.map(([tag, value]) => [tag, readableValue(tag, value)]));
}

function readableValue(tag: string, value: unknown): unknown {
  if (tag.startsWith('XP')) return tidy(windowsText(value));
  if (typeof value === 'string') return tidy(value);
  // EXIF times are those of the camera's clock, in no zone.
  if (value instanceof Date) return value.getUTCFullYear() > 1900 ? value.toISOString().slice(0, 19) : undefined;
  if (Buffer.isBuffer(value)) return tag === 'UserComment' ? tidy(commentText(value)) : undefined;
  return Array.isArray(value) && value.length > 16 ? undefined : value;
}

/** Eight bytes name the encoding. UTF-16 comes in either byte order, and mostly starts with a Latin letter. */
function commentText(comment: Buffer): string {
  const text = comment.subarray(8);
  if (comment.toString('latin1', 0, 7) !== 'UNICODE') return text.toString();
  return new TextDecoder(text[0] === 0 ? 'utf-16be' : 'utf-16le').decode(text);
}

function tidy(text: string): string | undefined {
  return shorten(text.replaceAll('\0', '').trim(), maxTextChars) || undefined;
}

function embeddedTexts({ xmp, comments = [] }: Metadata): object[] {
  const texts = [...xmpTexts(xmp), ...comments.filter(({ keyword }) => !copiedRecord.test(keyword))];
  return texts.slice(0, maxTexts).map(({ keyword, text }) => ({ keyword, text: tidy(text) }));
}

function locationOf(gps: Exif['GPSInfo']): object | undefined {
  const latitude = degreesOf(gps?.GPSLatitude, gps?.GPSLatitudeRef === 'S');
  const longitude = degreesOf(gps?.GPSLongitude, gps?.GPSLongitudeRef === 'W');
  if (latitude === undefined || longitude === undefined) return undefined;
  const altitude = gps?.GPSAltitude;
  return { latitude, longitude, altitudeMetres: altitude && Number(gps?.GPSAltitudeRef) === 1 ? -altitude : altitude };
}

function degreesOf(parts: unknown, isNegative: boolean): number | undefined {
  if (!Array.isArray(parts)) return undefined;
  const [degrees, minutes = 0, seconds = 0] = parts;
  const total = degrees + minutes / 60 + seconds / 3600;
  return Number.isFinite(total) ? Number((isNegative ? -total : total).toFixed(6)) : undefined;
}
