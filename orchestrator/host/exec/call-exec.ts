import { type Command, type Exec, exec } from '../../../sdk/exec.js';
import type { AdmittedCall } from '../../pipeline/admission.js';
import type { Services } from '../../pipeline/services.js';
import { type OwnSecrets, userVariables } from './environment.js';
import { commandLaunch, helperLaunch, locateHelper } from './launches.js';
import { type Launch, ProcessTree } from './process-tree.js';
import { runToEnd } from './run-to-end.js';

/** What `keep` holds, by the function that made it and by workspace. Like the processes in it, it belongs to this process. */
const kept = new WeakMap<() => unknown, Map<string, unknown>>();

/** `ctx.exec`. */
export function execFor(services: Services, admitted: AdmittedCall): Exec {
  const { call, permit, workspace } = admitted;

  function approvedLaunch(command: Command): Promise<Launch> {
    permit.useCommand(exec(command));
    const cwd = workspace.wall.locate(command.folder ?? '.').absolute;
    return commandLaunch(command, cwd, userVariables(ownSecrets(services, admitted)));
  }

  function start(launch: Launch): Promise<ProcessTree> {
    call.signal.throwIfAborted();
    return ProcessTree.start(launch);
  }

  return {
    run: async (command, options) => runToEnd(await approvedLaunch(command), options, call.signal),
    start: async (command, { takesInput } = {}) =>
      start({ ...(await approvedLaunch(command)), stdio: [takesInput ? 'pipe' : 'ignore', 'pipe', 'pipe'] }),
    runHelper: async (helper, options) => runToEnd(await helperLaunch(helper, workspace.root), options, call.signal),
    startHelper: async (helper) => start(await helperLaunch(helper, workspace.root)),
    findHelper: (program) => locateHelper(program, workspace.root),
    whyNoWall: async () => (await import('./walled.js')).whyNoWall(),
    runWalled: async (program, options) => (await import('./walled.js')).runWalled(admitted, program, options),
    keep<Kept>(create: () => Kept): Kept {
      const byWorkspace = kept.get(create) ?? new Map<string, unknown>();
      kept.set(create, byWorkspace);
      if (!byWorkspace.has(workspace.root)) byWorkspace.set(workspace.root, create());
      // Only `create` has put values under its key.
      return byWorkspace.get(workspace.root) as Kept;
    },
  };
}

export function ownSecrets({ catalog, credentials }: Services, { settings }: AdmittedCall): OwnSecrets {
  const inSettings = [...JSON.stringify(settings).matchAll(/\$\{env:([^}]+)\}/g)].map(([, name = '']) => name);
  const needs = catalog.manifest.tools.flatMap((tool) => tool.needs);
  const needed = needs.flatMap(({ kind, anyOf }) => (kind === 'secret' ? anyOf : []));
  return { names: new Set([...inSettings, ...needed]), values: credentials };
}
