/** What a script imports as `gezel-mcp/sdk`. It runs inside the sandbox, so it uses nothing of Node's. */
export type * from './api.js';
export { gezel } from './gezel.js';
export type * from './meta.js';
export { defineScript } from './meta.js';
export type * from './tasks.js';

/**
 * Each tool's arguments, by its name. `gezel script new` writes a declaration that fills this in from the tools'
 * schemas. A tool that is not named here takes any arguments.
 */
// biome-ignore lint/suspicious/noEmptyInterface: a declaration file adds the members.
export interface ToolArguments {}
