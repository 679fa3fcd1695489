import type { Services } from '../pipeline/services.js';
import type { AuditEntry } from '../store/audit-log.js';
import { newId } from '../store/ids.js';

/** Records something that the user did at the command line. Returns the record's position. */
export function recordUserAction(
  services: Services,
  action: Pick<AuditEntry, 'kind' | 'tool'> & Partial<AuditEntry>,
): number {
  return services.store().audit.append({ id: newId('event'), caller: 'user', outcome: 'ok', ...action });
}
