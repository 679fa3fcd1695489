import type { ToolSummary } from './context.js';

/** A third-party MCP server that an `mcp.json` declares. */
export interface ServerSummary {
  readonly name: string;
  /** The id by which a role holds it. */
  readonly toolset: string;
  /** The file that declares it. */
  readonly source: string;
  readonly state: 'running' | 'starting' | 'stopped' | 'failed' | 'blocked';
  /** Why it is blocked or has failed, with the fix. */
  readonly reason?: string;
  /** Unknown until it has been started once. */
  readonly counts?: { readonly tools: number; readonly prompts: number; readonly resources: number };
  /** Names the tools that have changed since they were pinned, and says how to accept them. */
  readonly withheld?: string;
}

export interface ServerOffer {
  readonly tools: readonly ToolSummary[];
  /** The server's own advice on using them. */
  readonly instructions?: string;
  readonly withheld?: string;
}

/** The third-party servers in the caller's scope. */
export interface Servers {
  /** Starts nothing. `problems` are files that cannot be read. */
  list(): { readonly servers: readonly ServerSummary[]; readonly problems: readonly string[] };
  /** Of a server, which is started if its tools are not known yet, or of a built-in toolset. */
  offerOf(name: string): Promise<ServerOffer>;
  /** Starts the servers whose tools are not known yet, and waits a few seconds for them. */
  learn(): Promise<void>;
}
