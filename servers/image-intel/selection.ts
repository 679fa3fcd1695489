import * as z from 'zod';
import type { Context } from '../../sdk/authoring.js';
import { cacheFileOf, type Index } from '../common/index/query-index.js';
import { search } from '../common/search/search.js';
import { allImages, type ImageRow, imageFacet, imageTexts } from './image-index.js';

/** A shorter text is part of too many names. */
const minNamePart = 3;
const dimensions = /\b(\d+)\s*[x×]\s*(\d+)\b/i;

const bound = z.int().min(0).optional();

export const bounds = z.object({
  minWidth: bound,
  maxWidth: bound,
  minHeight: bound,
  maxHeight: bound,
  minBytes: bound,
  maxBytes: bound,
});

export function isWithin({ width, height, size }: ImageRow, limits: z.output<typeof bounds>): boolean {
  const fits = (value: number | null, least?: number, most?: number): boolean =>
    (least === undefined && most === undefined) ||
    (value !== null && value >= (least ?? 0) && value <= (most ?? value));
  return (
    fits(width, limits.minWidth, limits.maxWidth) &&
    fits(height, limits.minHeight, limits.maxHeight) &&
    fits(size, limits.minBytes, limits.maxBytes)
  );
}

/** A folder's path as the index spells it. */
export async function indexedFolder({ fs }: Context, path: string): Promise<string> {
  // Listing what is no folder fails with the words, and the suggestions, that every file tool gives.
  if ((await fs.stat(path))?.kind !== 'dir') await fs.list(path);
  return fs.locate(path).realPath;
}

export function imagesIn(index: Index, folder: string): ImageRow[] {
  const prefix = folder === '.' ? '' : `${folder}/`;
  return allImages(index.database).filter(({ path }) => path.startsWith(prefix) && index.covers(path));
}

/** Those of `images` that fit a request, best first. Names that merely contain it follow the ranked hits. */
export async function matchImages(
  context: Context,
  images: readonly ImageRow[],
  request: string,
  limit: number,
): Promise<{ found: readonly ImageRow[]; notice?: string }> {
  const text = request.replace(dimensions, '$1x$2').trim();
  if (text === '' || text === '*') return { found: images };
  const byPath = new Map(images.map((image) => [image.path, image]));
  const query = { text, limit, shows: (path: string) => byPath.has(path) };
  const { hits, notice } = await search(context, cacheFileOf(context, imageFacet), imageTexts, query);
  const part = text.normalize().toLowerCase();
  const named = images.filter(
    ({ path }) => part.length >= minNamePart && path.normalize().toLowerCase().includes(part),
  );
  return { found: [...new Set([...hits.flatMap(({ source }) => byPath.get(source) ?? []), ...named])], notice };
}
