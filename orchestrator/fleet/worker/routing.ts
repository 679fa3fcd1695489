import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ToolEntry } from '../../../registry/manifest.js';
import type { OpenCall } from '../../agent/conversation.js';
import { parseCallArguments } from '../../agent/model/messages.js';
import { spillFolder } from '../../pipeline/areas.js';
import type { Catalog } from '../../pipeline/catalog.js';

/** These work on the files, and so run in the checkout. Every other toolset is the hub's. */
const workspaceToolsets = [
  ...['workspace-fs-read', 'workspace-fs-write', 'archives', 'shell', 'code-execution', 'git', 'git-write'],
  ...['code-intel', 'security-intel', 'doc-intel', 'entity-intel', 'image-intel', 'browser-automation'],
];
/** In those toolsets, but about records or credentials that the hub keeps. */
const hubTools = /^github_|_file_issue|^(run_installed_script|list_scripts|get_script_run|copy_artifact_to_workspace)$/;
/** They look at the hub's workspace, or have another agent do so. */
const seeHubFiles = [
  ...['advance_task_step', 'set_task_status', 'task_update', 'invoke_craftbook', 'create_task', 'activate_task'],
  ...['spawn_task_instances', 'assign_task', 'import_skill', 'run_installed_script', 'chain_run'],
  ...['ask_gezel', 'ask_specialist', 'message_gezel', 'spawn_agent', 'pipe_results'],
];

export type Route =
  | { readonly place: 'checkout'; readonly entry: ToolEntry }
  | { readonly place: 'hub'; readonly deliversFirst: boolean };

/** `artifacts` is the folder where this worker keeps output that passed the cap. */
export function routeOf(call: OpenCall, catalog: Catalog, artifacts: string): Route {
  let [name, args] = [call.tool, parseCallArguments(call.arguments) ?? {}];
  if (/^mcp_call(_readonly)?$/.test(name) && typeof args.tool === 'string')
    [name, args] = [args.tool, Object(args.arguments)];
  const entry = catalog.find(name);
  if (!entry) return { place: 'hub', deliversFirst: false };
  const readsOwnSpill =
    /^(read|grep)_artifact$/.test(entry.name) &&
    String(args.path).startsWith(`${spillFolder}/`) &&
    existsSync(join(artifacts, String(args.path)));
  const isLocal = readsOwnSpill || (workspaceToolsets.includes(entry.toolset) && !hubTools.test(entry.name));
  if (isLocal) return { place: 'checkout', entry };
  return { place: 'hub', deliversFirst: seeHubFiles.includes(entry.name) || /^(delegate|consult)_/.test(entry.name) };
}
