import { type Context, confirmed, didYouMean, type Effect, state, ToolError } from '../../../sdk/authoring.js';
import { defaultGezel, type Gezel } from './crew.js';

export type Powers = Pick<Gezel, 'role' | 'toolsets'>;

export function describePowers({ role, toolsets }: Powers): string {
  if (toolsets) return `the role ${role}, with the toolsets ${toolsets.join(', ')} in place of that role's`;
  return role.trim().toLowerCase() === defaultGezel.role
    ? 'the role default, which holds every toolset'
    : `the role ${role}`;
}

export function isStock({ role, toolsets }: Powers): boolean {
  return toolsets === undefined && role.trim().toLowerCase() !== defaultGezel.role;
}

export function hasPowers(gezel: Powers, { role, toolsets }: Powers): boolean {
  return gezel.role === role && String(gezel.toolsets?.toSorted()) === String(toolsets?.toSorted());
}

/** Whoever can message a gezel can use its tools, so only the user hands out more than a stock role. */
export function granting(who: string, powers: Powers): Effect {
  return confirmed(state('crew'), `${who} would have ${describePowers(powers)}`);
}

export function checkToolsets({ tools }: Context, toolsets: readonly string[] = []): void {
  const ids = tools.toolsetIds();
  const unknown = toolsets.find((id) => !ids.includes(id) && !/^mcp:./.test(id));
  if (unknown === undefined) return;
  const hint = didYouMean(unknown, ids) || ` There are: ${ids.join(', ')}.`;
  throw new ToolError(`No toolset ${unknown}.${hint} A third-party server is written mcp:NAME.`, 'invalid');
}
