import { createHash } from 'node:crypto';
import type { Context } from '../../../sdk/context.js';

/** The same when a resumed agent repeats this call. The calls of one script share `call.key`, so the arguments count too. */
export function keyFor({ call }: Pick<Context, 'call'>, args: unknown): string {
  return `${call.key} ${createHash('sha256').update(JSON.stringify(args)).digest('hex').slice(0, 16)}`;
}
