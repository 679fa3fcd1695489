import type { ToolArguments } from './index.js';
import type { ScriptResult } from './meta.js';
import type { TaskApi } from './tasks.js';

export interface FsEntry {
  name: string;
  /** From the root of the workspace, the artifacts or the documents. */
  path: string;
  isDirectory: boolean;
  size: number;
  /** An ISO time. */
  modified: string;
}

export type ArtifactEntry = FsEntry;
export type DocumentEntry = FsEntry;

export interface FsStat {
  kind: 'file' | 'dir' | 'missing';
  isFile: boolean;
  isDirectory: boolean;
  /** 0 for a missing path. */
  size: number;
  /** An ISO time; empty for a missing path. */
  modified: string;
  mtime?: string;
}

export interface MemoryHit {
  id: string;
  text: string;
  score: number;
  day: string;
  scope: string;
  kind: string;
}

export interface OneShotOpts {
  /** The default is 120,000. */
  timeoutMs?: number;
  /** `provider/model`. The default is the setting `models.default`. */
  model?: string;
}

export interface HttpRequestOpts {
  method?: 'GET' | 'HEAD' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  body?: string;
  headers?: Record<string, string>;
}

export interface AuthedHttpOpts extends HttpRequestOpts {
  /** The name of a stored secret. `meta.requires` must hold `credential:<name>`. */
  credential: string;
  authScheme?: 'bearer' | 'basic';
}

export interface HttpResponse {
  status: number;
  ok: boolean;
  /** With lower-case names. */
  headers: Record<string, string>;
  body: string;
}

export type AuthedHttpResponse = HttpResponse;

type ToolName = keyof ToolArguments | (string & {});
type ArgumentsOf<Tool> = Tool extends keyof ToolArguments ? ToolArguments[Tool] : Record<string, unknown>;

export interface GezelSDK {
  /** Checked against `meta.inputs`, with the defaults filled in. */
  readonly input: Record<string, unknown>;
  /** Stamps the result. A second call throws. */
  output(value: unknown): void;
  log(...values: unknown[]): void;
  /** The workspace. Needs `workspace.read`, or `workspace.write` to change it. */
  readonly fs: {
    /** A text file in any encoding. Throws if it is absent. */
    read(path: string): Promise<string>;
    readBytes(path: string): Promise<Uint8Array>;
    /** Makes missing folders. Text that replaces a file keeps that file's encoding. */
    write(path: string, content: string | Uint8Array): Promise<void>;
    /** One level. */
    list(path?: string): Promise<FsEntry[]>;
    /** Every file but those in version control's and dependencies' folders. */
    listAll(): Promise<string[]>;
    stat(path: string): Promise<FsStat>;
    /** A file, or a folder with everything in it. A missing path is no error. */
    rm(path: string): Promise<void>;
    mkdir(path: string): Promise<void>;
    /** Replaces a file at `to`. */
    rename(from: string, to: string): Promise<void>;
  };
  /** The project's side outputs. Needs `artifacts.read` or `artifacts.write`. */
  readonly artifacts: {
    read(path: string): Promise<string>;
    write(path: string, content: string | Uint8Array): Promise<void>;
    list(prefix?: string, options?: { recursive?: boolean }): Promise<ArtifactEntry[]>;
    delete(path: string): Promise<void>;
  };
  /** The library that all projects share. Needs `documents.read` or `documents.write`. */
  readonly documents: {
    read(name: string): Promise<string>;
    write(name: string, content: string | Uint8Array): Promise<void>;
    list(): Promise<DocumentEntry[]>;
    delete(name: string): Promise<void>;
  };
  /** Needs `tasks.read` or `tasks.write`. */
  readonly task: TaskApi;
  /** The project's memories. Needs `memory.read` or `memory.write`. */
  readonly memory: {
    /** Best first. */
    search(query: string): Promise<MemoryHit[]>;
    save(text: string, options?: { kind?: 'fact' | 'decision' | 'pref' | 'status' }): Promise<void>;
  };
  /** Needs `llm`. */
  readonly llm: { oneShot(prompt: string, options?: OneShotOpts): Promise<string> };
  /** Needs `network`. */
  readonly mcp: {
    /** Any tool of the caller's role. Gives the whole text of its result, and throws if it fails. */
    call<Tool extends ToolName>(tool: Tool, args?: ArgumentsOf<Tool>): Promise<string>;
  };
  /** Needs `network`. Redirects are not followed. */
  readonly http: {
    request(url: string, options?: HttpRequestOpts): Promise<HttpResponse>;
    /** The secret is attached outside the sandbox, and masked in the response. */
    authed(url: string, options: AuthedHttpOpts): Promise<AuthedHttpResponse>;
  };
  readonly script: {
    /** Another of the project's scripts, under its own capabilities. Its failure is a result, not an exception. */
    run<Output = unknown>(name: string, input?: Record<string, unknown>): Promise<ScriptResult<Output>>;
  };
}
