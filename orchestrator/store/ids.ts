import { randomUUID } from 'node:crypto';

/** Such as `call_3f9a0c1d77e2b4a0`. Ids that people type can be shorter. */
export function newId(prefix: string, digits = 16): string {
  const uuid = randomUUID();
  return `${prefix}_${(uuid.slice(24) + uuid.slice(0, 8)).slice(0, digits)}`;
}
