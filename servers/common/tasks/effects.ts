import { createHash } from 'node:crypto';
import {
  type Context,
  confirmed,
  type Effect,
  ifAllowed,
  prefersModel,
  read,
  readState,
  runsScripts,
  startsAgents,
  state,
} from '../../../sdk/authoring.js';
import { changesIssues } from '../file-issues/issue.js';

export const readsTasks = readState('tasks');
export const changesTasks = state('tasks');

/**
 * For a call that can make a step active, and so run its scripts and gates and start its owner. What the policy denies
 * of the optional ones pauses only a task that needs it.
 */
export const movesTasks: readonly Effect[] = [
  changesTasks,
  state('crew'),
  state('chores'),
  readState('craftbooks'),
  readState('briefs'),
  ...[read('.'), readState('artifacts'), readState('history'), changesIssues, startsAgents, ...runsScripts].map(
    ifAllowed,
  ),
  prefersModel,
];

/** The deadline of such a call. Each script and check has its own. */
export const moveTimeoutMs = 30 * 60_000;

/** In a plan this has the user asked. At the moment of the change, it throws unless they agreed to this very reason. */
export function requireUser(context: Pick<Context, 'require'>, reason: string | undefined): void {
  if (reason !== undefined) context.require(confirmed(changesTasks, reason));
}

export function hashOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex');
}
