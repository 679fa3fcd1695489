import { messageOf } from '../sdk/errors.js';
import { lazy } from '../servers/common/lazy.js';
import { toolsetLoaders } from '../servers/toolsets.js';
import { Home } from './config/home.js';
import { Installation } from './config/installation.js';
import { PolicyFiles } from './config/policy-files.js';
import { openSettings } from './config/settings.js';
import { findProgram } from './host/programs.js';
import { Workspaces } from './host/workspaces.js';
import { log } from './log.js';
import { Catalog } from './pipeline/catalog.js';
import { JobBoard } from './pipeline/jobs.js';
import { Pipeline } from './pipeline/pipeline.js';
import type { Services } from './pipeline/services.js';
import { sweepIfDue } from './store/retention.js';
import { sweepEveryMs } from './store/retention-limits.js';
import { Store } from './store/store.js';

/** The one place where the parts are wired together. It reads the manifest and nothing else. */
export function compose(distFolder: string, environment: NodeJS.ProcessEnv): Services {
  const home = new Home(environment);
  const installation = new Installation(distFolder);
  const store = lazy(() => withRetention(new Store(home)));
  const pipeline = lazy(() => new Pipeline(services));
  const services: Services = {
    home,
    installation,
    settings: openSettings(home),
    policies: new PolicyFiles(home),
    catalog: new Catalog(installation.readManifest(), toolsetLoaders, findProgram),
    jobs: new JobBoard(),
    credentials: new Set(environment.GEZEL_TOKEN ? [environment.GEZEL_TOKEN] : []),
    store,
    workspaces: lazy(() => new Workspaces(store())),
    get pipeline() {
      return pipeline();
    },
  };
  return services;
}

function withRetention(store: Store): Store {
  const sweep = (): void => {
    try {
      sweepIfDue(store);
    } catch (error) {
      log(`Could not clear expired records: ${messageOf(error)}`);
    }
  };
  sweep();
  setInterval(sweep, sweepEveryMs).unref();
  return store;
}
