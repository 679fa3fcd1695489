import type { Database } from '../../../sdk/authoring.js';

/** Memory that belongs to one collection in one open cache, and goes when that cache is closed or replaced. */
export function perConnection<Value>(create: () => Value): (database: Database, collection: string) => Value {
  const known = new WeakMap<Database, Map<string, Value>>();
  return (database, collection) => {
    const values = known.get(database) ?? new Map<string, Value>();
    const value = values.get(collection) ?? create();
    known.set(database, values.set(collection, value));
    return value;
  };
}
