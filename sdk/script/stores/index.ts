/** What a script imports as `gezel-mcp/sdk/stores`: small records, each kind kept in one JSON file. */
export type { StoreFs, StoreOptions } from './json-file.js';
export * from './ledger.js';
export * from './log.js';
export * from './roster.js';
