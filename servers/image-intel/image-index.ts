import { posix } from 'node:path';
import { type Database, defineWorker } from '../../sdk/authoring.js';
import type { Facet } from '../common/index/facet.js';
import { Collection, type Passage } from '../common/search/collection.js';

const extensions = 'jpg jpeg jfif png gif webp avif tif tiff svg heic heif bmp ico'.split(' ');

export const imageWorker = defineWorker<typeof import('./images.worker.js')>({ name: 'images', idleMs: 5 * 60_000 });

/** One passage for each image, whose source is the image's path. */
export const imageTexts = new Collection('image');

/** Captions go by content and outlast their files, so that a move or a copy costs no call to the model. */
export const imageFacet: Facet = {
  name: 'images',
  include: extensions.map((extension) => `*.${extension}`),
  maxBytes: 64 * 1024 * 1024,
  worker: imageWorker,
  schema: `${imageTexts.schema}
    CREATE TABLE images (
      file INTEGER PRIMARY KEY, format TEXT NOT NULL, width INTEGER, height INTEGER, taken TEXT,
      metadata TEXT NOT NULL, fault TEXT
    );
    CREATE TABLE sketches (file INTEGER PRIMARY KEY, sketch BLOB NOT NULL);
    CREATE TABLE thumbnails (file INTEGER PRIMARY KEY, pixels BLOB NOT NULL);
    CREATE TABLE captions (hash TEXT PRIMARY KEY, caption TEXT, failures INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
    CREATE VIEW image_rows AS
      SELECT file, path, size, modified, hash, format, width, height, taken, metadata, fault, caption, failures
      FROM images JOIN files ON id = file LEFT JOIN captions USING (hash);`,
};

export interface ImageFacts {
  readonly format: string;
  /** As it is displayed, after EXIF rotation. */
  readonly width: number | null;
  readonly height: number | null;
  /** `YYYY-MM-DD`. */
  readonly taken: string | null;
  /** Title, description, keywords, author and camera. */
  readonly metadata: string;
  /** Why its pixels cannot be read. */
  readonly fault: string | null;
}

export interface ImageRow extends ImageFacts {
  readonly file: number;
  readonly path: string;
  readonly size: number;
  readonly modified: number;
  readonly hash: string;
  readonly caption: string | null;
  /** How often the vision model failed on it. */
  readonly failures: number | null;
}

export function allImages(database: Database): ImageRow[] {
  return database.all('SELECT * FROM image_rows ORDER BY path');
}

/** Makes what is known about these images searchable. */
export function indexTexts(database: Database, images: readonly ImageRow[]): void {
  for (const image of images) imageTexts.replace(database, image.path, [passageOf(image)]);
}

function passageOf({ path, format, width, height, taken, metadata, caption }: ImageRow): Passage {
  const { dir, name, ext } = posix.parse(path);
  const shape = width && height ? [`${width}x${height}`, width, height, orientationOf(width, height)] : [];
  const month = taken && new Date(taken).toLocaleString('en', { month: 'long', timeZone: 'UTC' });
  const text = [caption, metadata, withWordsApart(dir), ext, format, ...shape, taken, month];
  return { title: withWordsApart(name), text: text.filter(Boolean).join(' ') };
}

function orientationOf(width: number, height: number): string {
  if (width === height) return 'square';
  return width > height ? 'landscape' : 'portrait';
}

/** `sunset01` is also found as `sunset`. */
function withWordsApart(name: string): string {
  return name.replace(/[\p{L}\p{N}]+/gu, (word) => {
    const parts = word.split(/(?<=\p{L})(?=\p{N})|(?<=\p{N})(?=\p{L})/u);
    return parts.length > 1 ? `${word} ${parts.join(' ')}` : word;
  });
}
