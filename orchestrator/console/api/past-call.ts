import type { Actor } from '../../../policy/rules.js';
import type { HistoryEvent } from '../../../sdk/context.js';
import { type Effect, ifAllowed, read, write } from '../../../sdk/effects.js';
import type { Tool } from '../../../sdk/tool.js';
import type { Workspace } from '../../host/workspaces.js';
import { hostCalls } from '../../scripts/calls/every-call.js';
import type { Desk } from '../desk.js';

export interface PastCall {
  readonly names: Omit<Actor, 'roleNames'>;
  readonly effects: readonly Effect[];
}

/**
 * What policy would judge of a recorded call. The record holds no effects, so they are worked out again from its
 * arguments and paths. Nothing for a name that is no tool.
 */
export async function reconstructCall(
  desk: Desk,
  workspace: Workspace,
  event: HistoryEvent,
): Promise<PastCall | undefined> {
  const { catalog } = desk.services;
  const entry = catalog.find(event.tool);
  if (entry) {
    const tool = await catalog.load(entry);
    if (!('effects' in tool)) return undefined;
    const effects = effectsOf(tool, workspace, event);
    // A command is known only once the call has been planned.
    const { command } = Object(event.arguments);
    if (entry.effects.includes('exec') && (typeof command === 'string' || event.irreversible))
      effects.push({ kind: 'exec', subject: typeof command === 'string' ? command : undefined });
    return { names: { toolNames: [entry.name, ...entry.aliases] }, effects };
  }

  const method = event.tool.startsWith('gezel.') ? hostCalls[event.tool.slice('gezel.'.length)] : undefined;
  if (method && 'tool' in method)
    return {
      names: { toolNames: [event.tool], through: method.like },
      effects: effectsOf(method.tool, workspace, event),
    };

  const relayed = desk.services.upstreams().of(desk.callerIn(workspace.root)).find(event.tool);
  if (!relayed) return undefined;
  const { upstream, original, name, aliases } = relayed;
  const effect: Effect = { kind: 'third-party', subject: `${upstream.name}/${original}`, host: upstream.hostname() };
  return { names: { toolNames: [name, ...aliases] }, effects: [effect] };
}

function effectsOf(tool: Pick<Tool, 'input' | 'effects'>, { wall }: Workspace, event: HistoryEvent): Effect[] {
  let declared: Effect[] = [];
  try {
    declared = tool
      .effects(tool.input.parse(event.arguments))
      .map((effect) =>
        effect.path === undefined ? effect : { ...effect, path: wall.locate(effect.path, effect).path },
      );
  } catch {
    // The arguments were wrong, or have been abridged or forgotten. The paths are still there.
  }
  const others = (event.paths ?? []).filter((path) => !declared.some((effect) => effect.path === path));
  return [
    ...declared,
    ...others.map((path) => (event.kind === 'workspace.write' ? write(path) : ifAllowed(read(path)))),
  ];
}
