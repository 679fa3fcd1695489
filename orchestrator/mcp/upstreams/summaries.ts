import type { ToolEntry } from '../../../registry/manifest.js';
import type { ToolSummary } from '../../../sdk/context.js';
import type { ServerOffer, ServerSummary, Servers } from '../../../sdk/servers.js';
import type { DeclaredServer } from '../../config/servers/declared-server.js';
import type { Settings } from '../../config/settings.js';
import type { Caller } from '../../pipeline/caller.js';
import type { Era } from '../../pipeline/calling-client.js';
import type { Services } from '../../pipeline/services.js';
import { UpstreamScope } from './scope.js';
import { isWithheld } from './tool-table.js';
import type { Upstream } from './upstream.js';

const searchPatienceMs = 5000;

/** `ctx.servers`. */
export function serversFor(services: Services, caller: Caller, settings: Settings, era?: Era): Servers {
  const { catalog } = services;
  const scope = new UpstreamScope(services, caller, settings);
  const summarizeTool = (entry: ToolEntry): ToolSummary => {
    const { name, toolset, description, inputSchema, annotations } = entry;
    const lacks = catalog.lackOf(entry, settings);
    return { name, toolset, description, inputSchema, readOnly: annotations.readOnlyHint, lacks };
  };
  const offerOf = async (name: string): Promise<ServerOffer> => {
    const isDeclared = scope.set.declarations.servers.some((server) => server.name === name);
    const toolset = isDeclared ? undefined : catalog.toolsetsOf(caller, settings).find(({ id }) => id === name);
    if (toolset) return { tools: toolset.tools.flatMap((tool) => catalog.find(tool) ?? []).map(summarizeTool) };
    const upstream = scope.require(name);
    if (!upstream.definitions) await scope.start(upstream, era);
    await upstream.refreshingTools;
    return {
      tools: scope.tools.filter((entry) => entry.upstream === upstream).map(summarizeTool),
      instructions: upstream.definitions?.instructions,
      withheld: describeWithheld(scope, upstream),
    };
  };
  return {
    list: () => ({
      servers: scope.declared.map((server) => summarizeServer(scope, server, catalog.toolsetIdFor(server.name))),
      problems: scope.set.declarations.problems,
    }),
    offerOf,
    learn: () => scope.learn(searchPatienceMs, era),
  };
}

function summarizeServer(
  scope: UpstreamScope,
  { name, source, blocked }: DeclaredServer,
  toolset: string,
): ServerSummary {
  const upstream = scope.set.upstreams.get(name);
  const refusal = upstream ? scope.refusalToStart(upstream) : blocked;
  if (!upstream || refusal) return { name, toolset, source, state: 'blocked', reason: refusal };
  const withheld = describeWithheld(scope, upstream);
  const { link, definitions } = upstream;
  const idle = link.isStarting ? 'starting' : link.failure ? 'failed' : 'stopped';
  const state = link.connections.length > 0 ? 'running' : idle;
  const counts = definitions && {
    tools: upstream.tools.size,
    prompts: definitions.prompts.length,
    resources: definitions.resources.length + definitions.resourceTemplates.length,
  };
  return {
    name,
    toolset,
    source,
    state,
    reason: state === 'failed' ? link.failure?.message : undefined,
    counts,
    withheld,
  };
}

function describeWithheld(scope: UpstreamScope, upstream: Upstream): string | undefined {
  const names = scope.entries
    .filter((entry) => entry.upstream === upstream && isWithheld(entry))
    .map(({ name }) => name);
  if (names.length === 0) return undefined;
  return `Withheld, because the definition has changed: ${names.join(', ')}. ${scope.acceptAdvice(upstream)}`;
}
