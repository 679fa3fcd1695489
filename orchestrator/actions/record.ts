import type { Services } from '../pipeline/services.js';
import type { AuditEntry } from '../store/audit/records.js';
import { newId } from '../store/ids.js';

/** Records something that the user did, at the command line or in the console. Returns its summary. */
export function recordUserAction(
  services: Services,
  action: Pick<AuditEntry, 'kind' | 'tool'> & Partial<AuditEntry>,
): string {
  services.store().audit.append({ id: newId('event'), caller: 'user', outcome: 'ok', ...action });
  return action.summary ?? '';
}
