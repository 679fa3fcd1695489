import type { EffectKind } from '../../sdk/effects.js';
import type { Configuration } from '../../sdk/settings.js';
import type { AgentHost } from '../agent/host.js';
import type { ConfigFile } from '../config/config-file.js';
import type { Home } from '../config/home.js';
import type { Installation } from '../config/installation.js';
import type { PolicyFiles } from '../config/policy-files.js';
import type { DeclaredServers } from '../config/servers/declared-servers.js';
import type { Settings } from '../config/settings.js';
import type { Secrets } from '../host/secrets/secrets.js';
import type { WorkerPool } from '../host/workers/worker-pool.js';
import type { Workspaces } from '../host/workspaces.js';
import type { Upstreams } from '../mcp/upstreams/upstreams.js';
import type { Store } from '../store/store.js';
import type { Catalog } from './catalog.js';
import type { ChoreRunner } from './chores.js';
import type { JobBoard } from './jobs.js';
import type { Pipeline } from './pipeline.js';

/** The long-lived parts of one process. `composition.ts` builds them; those behind a function wait for first use. */
export interface Services {
  readonly home: Home;
  readonly installation: Installation;
  readonly settings: ConfigFile<Settings>;
  readonly policies: PolicyFiles;
  readonly catalog: Catalog;
  readonly pipeline: Pipeline;
  readonly jobs: JobBoard;
  /** Values that are masked in every result and record. */
  readonly credentials: Set<string>;
  readonly configuration: Configuration;
  /** This process's `--allow`. */
  readonly allowed: Set<EffectKind>;
  store(): Store;
  agents(): Promise<AgentHost>;
  chores(): ChoreRunner;
  secrets(): Secrets;
  declaredServers(): DeclaredServers;
  upstreams(): Upstreams;
  workers(): WorkerPool;
  workspaces(): Workspaces;
}
