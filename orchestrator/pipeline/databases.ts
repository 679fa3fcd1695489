import { sha256 } from '../../policy/audit-chain.js';
import type { CacheSpec, Database, Databases, RecordsSpec } from '../../sdk/databases.js';
import { readState, state } from '../../sdk/effects.js';
import type { Workspace } from '../host/workspaces.js';
import type { Store } from '../store/store.js';
import type { AdmittedCall } from './admission.js';
import type { Permit } from './permit.js';

/** `ctx.databases`. */
export function databasesFor(store: Store, { workspace, permit }: AdmittedCall): Databases {
  return {
    records: (spec) => guarded(store.recordsOf(spec), spec, permit),
    recordsFile(spec) {
      permit.use(state(spec.name));
      return store.recordsFileOf(spec);
    },
    cacheFile: (spec) => ({
      path: store.home.file('cache', ...cacheFolderOf(spec, workspace), cacheNameOf(spec)),
      schema: spec.schema,
    }),
    use: (file, work) => store.caches.use(file, work),
  };
}

function cacheFolderOf({ scope }: CacheSpec, { project, root }: Workspace): string[] {
  if (scope === 'home') return [];
  // A repository's worktrees share a project, but not their files.
  return scope === 'project' ? ['projects', project] : ['projects', project, sha256(root).slice(0, 12)];
}

/** Two releases on one home then keep their own files, instead of emptying each other's. */
function cacheNameOf({ name, schema, revision = 1 }: CacheSpec): string {
  return `${name}-${sha256(`${revision} ${schema}`).slice(0, 8)}.db`;
}

function guarded(database: Database, { name }: RecordsSpec, permit: Permit): Database {
  const allowing = (effect: typeof state): Database => {
    permit.use(effect(name));
    return database;
  };
  return {
    get: (sql, ...values) => allowing(readState).get(sql, ...values),
    all: (sql, ...values) => allowing(readState).all(sql, ...values),
    run: (sql, ...values) => allowing(state).run(sql, ...values),
    exec: (sql) => allowing(state).exec(sql),
    transaction: (work) => allowing(state).transaction(work),
  };
}
