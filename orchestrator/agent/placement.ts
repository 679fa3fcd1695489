import { roleIdOf } from '../../registry/roles.js';
import type { AgentRequest } from '../../sdk/agents.js';
import fleetSettings from '../fleet/fleet.settings.js';
import type { Services } from '../pipeline/services.js';
import type { Agent } from './agent-table.js';
import { isHandOver } from './briefing.js';

const coordinators = ['meester', 'voorman', 'planner'];

/**
 * Whether a new agent goes to the fleet. Those that mostly wait for others stay, as do those that a remote agent may
 * wait for: if waiting agents could fill every worker, nothing would move.
 */
export function goesToFleet(
  { configuration }: Services,
  request: AgentRequest,
  { gezelRole, starter }: { gezelRole?: string; starter?: Agent },
): boolean {
  if (configuration.section(fleetSettings).databaseUrl === undefined || request.as === 'consultant') return false;
  if (gezelRole !== undefined && coordinators.includes(roleIdOf(gezelRole))) return false;
  if (isHandOver(request, starter)) return starter.brief.isAwaitedOnFleet !== true;
  return !isOnOrAwaitedOnFleet(starter);
}

export function isOnOrAwaitedOnFleet(agent: Agent | undefined): boolean {
  return agent?.brief.isRemote === true || agent?.brief.isAwaitedOnFleet === true;
}
