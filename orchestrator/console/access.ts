import { randomBytes } from 'node:crypto';
import { sha256 } from '../../policy/audit-chain.js';

const linkLifetimeMs = 60 * 60_000;

/**
 * The console's own credential. The code in its link is traded, once, for a session's. Only their hashes are kept, and
 * only in this process's memory, so there is no file that a tool could read one from.
 */
export class ConsoleAccess {
  private link?: { readonly hash: string; readonly expiresAt: number };
  private sessionHash?: string;

  issueCode(now = Date.now()): string {
    const code = newSecret();
    this.link = { hash: sha256(code), expiresAt: now + linkLifetimeMs };
    return code;
  }

  /** Nothing for a code that is wrong, used or too old. */
  redeem(code: string, now = Date.now()): string | undefined {
    if (this.link?.hash !== sha256(code) || this.link.expiresAt < now) return undefined;
    const session = newSecret();
    this.link = undefined;
    this.sessionHash = sha256(session);
    return session;
  }

  admits(session: string): boolean {
    return this.sessionHash === sha256(session);
  }
}

function newSecret(): string {
  return randomBytes(32).toString('base64url');
}
