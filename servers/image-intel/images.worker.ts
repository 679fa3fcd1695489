import { type CacheFile, ToolError, type WorkerJob } from '../../sdk/authoring.js';
import { indexer } from '../common/index/worker/indexer.js';
import { type ImageRow, imageTexts, indexTexts } from './image-index.js';
import { inspect, previewOf } from './worker/decoding.js';
import { type Likeness, rankByLikeness, sketchOf } from './worker/likeness.js';

export const updateIndex = indexer({
  extract: ({ path, bytes }) => inspect(path, bytes),
  store(database, { id }, { format, width, height, taken, metadata, fault, thumbnail }) {
    database.run('INSERT INTO images VALUES (?, ?, ?, ?, ?, ?, ?)', id, format, width, height, taken, metadata, fault);
    indexTexts(database, database.all<ImageRow>('SELECT * FROM image_rows WHERE file = ?', id));
    if (!thumbnail) return;
    database.run('INSERT INTO thumbnails VALUES (?, ?)', id, thumbnail);
    database.run('INSERT INTO sketches VALUES (?, ?)', id, sketchOf(thumbnail));
  },
  forget(database, id) {
    const known = database.get<{ path: string }>('SELECT path FROM files WHERE id = ?', id);
    if (known) imageTexts.remove(database, known.path);
    for (const table of ['images', 'sketches', 'thumbnails']) database.run(`DELETE FROM ${table} WHERE file = ?`, id);
  },
});

interface Comparison {
  readonly path: string;
  readonly bytes: Uint8Array;
  readonly cache: CacheFile;
  /** The ids of the files to compare it with. */
  readonly among: readonly number[];
  readonly limit: number;
}

export async function findSimilar(comparison: Comparison, { caches }: WorkerJob): Promise<Likeness[]> {
  const { path, bytes, cache, among, limit } = comparison;
  const { thumbnail, fault } = await inspect(path, bytes);
  if (!thumbnail) throw new ToolError(`${path} cannot be compared: ${fault}.`);
  return caches.use(cache, (database) => {
    const sketches = database.all<{ file: number; sketch: Uint8Array }>(
      'SELECT file, sketch FROM sketches WHERE file IN (SELECT value FROM json_each(?))',
      JSON.stringify(among),
    );
    const thumbnailOf = (file: number): Uint8Array | undefined =>
      database.get<{ pixels: Uint8Array }>('SELECT pixels FROM thumbnails WHERE file = ?', file)?.pixels;
    return rankByLikeness(thumbnail, sketches, thumbnailOf, limit);
  });
}

export function preview({ bytes }: { bytes: Uint8Array }): Promise<Uint8Array> {
  return previewOf(bytes);
}
