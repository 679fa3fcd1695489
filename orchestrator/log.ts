import { redactSecretShapes } from '../policy/redaction.js';

/** To stderr, since stdout may carry the protocol. */
export function log(message: string): void {
  process.stderr.write(`gezel: ${redactSecretShapes(message)}\n`);
}
