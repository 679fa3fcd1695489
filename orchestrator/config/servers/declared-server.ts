import type { Level } from '../../../policy/levels.js';
import type { RemoteTarget, ServerOptions, Target } from '../../../registry/servers/entry.js';
import type { EffectKind } from '../../../sdk/effects.js';

export interface LocalLaunch {
  readonly type: 'stdio';
  readonly command: string;
  readonly args: readonly string[];
  /** The entry's own variables, and nothing of Gezel's environment. */
  readonly env: Readonly<Record<string, string>>;
  /** Absolute. The default is the workspace. */
  readonly cwd: string;
}

export type RemoteLaunch = RemoteTarget;

export type Launch = LocalLaunch | RemoteLaunch;

/** Only a `ready` server may be started or contacted. */
export type ServerStatus = 'ready' | 'off' | 'untrusted' | 'disabled' | 'skipped' | 'self';

/** One entry of an `mcp.json`, as it stands for one workspace. */
export interface DeclaredServer extends ServerOptions {
  readonly name: string;
  /** The file, as an absolute path. */
  readonly source: string;
  readonly scope: 'home' | 'project';
  /** Of the entry as written and its `envFile`. Trust is given to this. */
  readonly hash: string;
  /** Changes with the hash, and also when a stored secret that the entry names gets another value. */
  readonly revision: string;
  /** The command or URL as written, with no variable filled in. */
  readonly summary: string;
  /** As written. Missing where the entry is malformed. */
  readonly target?: Target;
  /** The names that its `envFile` sets. */
  readonly envFileNames: readonly string[];
  /** The home's entries always are. */
  readonly isTrusted: boolean;
  readonly status: ServerStatus;
  /** Why it is not `ready`, with the fix. */
  readonly blocked?: string;
  /** Fills in variables and secrets, which are masked from then on. Throws unless the server is `ready`. */
  resolve(): Launch;
}

export interface Declarations {
  /** Whether third-party servers are enabled at all. */
  readonly enabled: boolean;
  /** One for each name, sorted by name. */
  readonly servers: readonly DeclaredServer[];
  /** Files that cannot be read, each with its line. The other files still count. */
  readonly problems: readonly string[];
}

/** What the caller's policy and `--allow` say about third-party servers. */
export interface Posture {
  readonly level: Level;
  readonly allowed: ReadonlySet<EffectKind>;
}
