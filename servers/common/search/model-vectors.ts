import type { Database } from '../../../sdk/authoring.js';
import { perConnection } from './per-connection.js';

/** Under this many passages, their mean similarity says nothing about what is unrelated. */
const fewPassages = 8;

/** The vectors of one model, in memory: a byte for each dimension. */
class VectorTable {
  private vectors = new Map<number, { values: Int8Array; norm: number }>();
  private model = '';
  private lastRow = 0;

  refresh(database: Database, collection: string, model: string): void {
    const stored = database.get<{ total: number }>(`SELECT count(*) AS total FROM ${collection}_vectors`)?.total ?? 0;
    // A removed passage leaves its vector here, where it finds nothing, until there are many such.
    if (model !== this.model || this.vectors.size > stored * 1.25)
      [this.vectors, this.model, this.lastRow] = [new Map(), model, 0];
    const sql = `SELECT id, passage, vector FROM ${collection}_vectors WHERE id > ? AND model = ? ORDER BY id`;
    for (const { id, passage, vector } of database.all<{ id: number; passage: number; vector: Uint8Array }>(
      sql,
      this.lastRow,
      model,
    )) {
      const values = new Int8Array(vector);
      this.vectors.set(passage, { values, norm: Math.sqrt(dot(values, values)) });
      this.lastRow = id;
    }
  }

  cosines(query: Int8Array): [id: number, cosine: number][] {
    const queryNorm = Math.sqrt(dot(query, query));
    return Array.from(this.vectors, ([id, { values, norm }]) => [id, dot(query, values) / (norm * queryNorm) || 0]);
  }
}

const tableOf = perConnection(() => new VectorTable());

/** Passages nearer to the query than the average one, nearest first, scored from 1 for the nearest down to 0. */
export function scoreMeaning(
  database: Database,
  collection: string,
  model: string,
  query: Float32Array,
): Map<number, number> {
  const table = tableOf(database, collection);
  table.refresh(database, collection, model);
  const cosines = table.cosines(quantize(query));
  const mean = cosines.reduce((sum, [, cosine]) => sum + cosine, 0) / cosines.length;
  const floor = cosines.length < fewPassages ? 0 : Math.max(0, mean + 1e-6);
  const near = cosines.filter(([, cosine]) => cosine > floor).sort((left, right) => right[1] - left[1]);
  const best = near[0]?.[1] ?? 1;
  return new Map(near.map(([id, cosine]) => [id, (cosine - floor) / (best - floor)]));
}

/** Does nothing for a passage that was removed while the model worked. */
export function storeVector(
  database: Database,
  collection: string,
  model: string,
  passage: number,
  vector: Float32Array,
): void {
  const sql = `INSERT OR REPLACE INTO ${collection}_vectors (passage, model, vector) SELECT id, ?, ? FROM ${collection}_passages WHERE id = ?`;
  database.run(sql, model, new Uint8Array(quantize(vector).buffer), passage);
}

/** A cosine does not depend on scale, so each vector uses the whole range of a byte. */
function quantize(vector: Float32Array): Int8Array {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return Int8Array.from(vector, (value) => Math.round((value / largest) * 127));
}

function dot(left: Int8Array, right: Int8Array): number {
  let sum = 0;
  for (let index = 0; index < left.length; index++) sum += (left[index] ?? 0) * (right[index] ?? 0);
  return sum;
}
