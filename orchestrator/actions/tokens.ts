import { ToolError } from '../../sdk/errors.js';
import type { Workspace } from '../host/workspaces.js';
import type { Services } from '../pipeline/services.js';
import { recordUserAction } from './record.js';
import { UsageError } from './usage-error.js';

/** Returns the token, which is not kept. */
export function createToken(services: Services, name: string, role: string, workspace: Workspace): string {
  if (!/^\w[\w.-]{0,63}$/.test(name))
    throw new UsageError('A token name is up to 64 letters, digits, dots, dashes or underscores.');
  const secret = services.store().tokens.create({ name, role, workspace: workspace.root });
  const summary = `Created the token ${name} for the role ${role}.`;
  recordUserAction(services, { kind: 'token.created', tool: 'token', project: workspace.project, summary });
  return secret;
}

export function revokeToken(services: Services, name: string): string {
  if (!services.store().tokens.revoke(name))
    throw new ToolError(`No token named ${name}. gezel token list shows them.`);
  return recordUserAction(services, { kind: 'token.revoked', tool: 'token', summary: `Revoked the token ${name}.` });
}
