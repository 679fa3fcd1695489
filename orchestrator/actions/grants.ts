import { describeGrant } from '../../policy/grants.js';
import { ToolError } from '../../sdk/errors.js';
import type { Services } from '../pipeline/services.js';
import { recordUserAction } from './record.js';

export function revokeGrant(services: Services, id: string): string {
  const grant = services.store().grants.revoke(id);
  if (!grant) throw new ToolError(`No grant ${id}. gezel grants lists them.`);
  const summary = `Revoked ${id}: ${describeGrant(grant)}.`;
  return recordUserAction(services, { kind: 'consent.revoked', tool: 'grants', project: grant.project, summary });
}
