import { gilde } from '../../registry/gilde/gilde.js';
import { roleIdOf } from '../../registry/roles.js';
import type { AgentRequest } from '../../sdk/agents.js';
import { ToolError } from '../../sdk/errors.js';
import { Crew, type Gezel } from '../../servers/common/crew/crew.js';
import type { Caller, StoredCaller } from '../pipeline/caller.js';
import type { Services } from '../pipeline/services.js';
import type { Agent } from './agent-table.js';
import type { Ancestor } from './brief.js';

export const maxDepth = 5;

/** What a consultant would use to pass the question on. */
const notForConsultants = ['team-management', 'ask_gezel', 'ask_specialist'];

export function crewOf(services: Services): Crew {
  return new Crew({ databases: { records: (spec) => services.store().recordsOf(spec) }, gilde });
}

/** A gezel has its own toolsets, within its starter's projects, grants and rules. */
export function asGezel(
  starter: Caller,
  gezel: Gezel,
  { project, isConsulted, task }: { project: string; isConsulted?: boolean; task?: string },
  crew: Crew,
): StoredCaller {
  const { name, kind, folder, ceilingRole, role, rolesAbove = [] } = starter;
  const { mode, voormanGezelId } = crew.profileOf(project);
  const isAppointed = voormanGezelId === gezel.id && roleIdOf(gezel.role) !== 'voorman';
  return {
    ...{ name, kind, folder, ceilingRole },
    role: gezel.role,
    gezel: gezel.id,
    rolesAbove: [...new Set([...rolesAbove, role])],
    holds: gezel.toolsets,
    alsoHolds: [
      ...(isAppointed ? ['role-delegation', 'role-delegation-escalation'] : []),
      // Whoever is handed a step has to be able to complete it, even a researcher.
      ...(task !== undefined && !isConsulted ? ['tasks'] : []),
    ],
    lacks: isConsulted ? notForConsultants : mode === 'solo' ? ['team-management'] : undefined,
  };
}

/** Those above a new agent. Throws for a cycle, and past the deepest level. */
export function lineageFor(request: AgentRequest, starterGezel: string, starter: Agent | undefined): Ancestor[] {
  const above = starter?.brief.lineage ?? [];
  if (isHandOver(request, starter)) return [...above];
  const lineage = [...above, { gezel: starterGezel, isBlocked: request.as === 'consultant' }];
  const path = [...lineage.map(({ gezel }) => gezel), request.gezel ?? 'a worker'].join(' → ');
  if (lineage.length > maxDepth)
    throw new ToolError(`Refused: agents go only ${maxDepth} deep (${path}). Do this yourself.`, 'denied');

  // One who has delegated is free to answer a question. A task's steps go to whom its craftbook names.
  const closesCycle = ({ gezel, isBlocked }: Ancestor): boolean =>
    gezel === request.gezel && (isBlocked || request.as === 'delegate');
  if (request.task === undefined && lineage.some(closesCycle))
    throw new ToolError(`Refused: this would be a cycle (${path}). Put it in your own answer instead.`, 'denied');
  return lineage;
}

export function isHandOver({ task }: AgentRequest, starter: Agent | undefined): starter is Agent {
  return task !== undefined && starter?.brief.task === task;
}
