import { redactCredentials, redactSecretShapes } from '../../policy/redaction.js';
import type { RecordsSpec } from '../../sdk/databases.js';
import { ToolError } from '../../sdk/errors.js';
import { count } from '../../sdk/wording.js';
import { findSecrets } from '../../servers/common/security/secrets.js';
import type { AdmittedCall } from './admission.js';
import type { Services } from './services.js';

const windowMs = 60_000;

const outbound: RecordsSpec = {
  name: 'outbound',
  migrations: ['CREATE TABLE sent (channel TEXT NOT NULL, at INTEGER NOT NULL)'],
};

/**
 * Refuses a message that holds a secret or is over its channel's limit, before the user is asked about it. Call the
 * result once it may go: that counts it, unless another process has taken the last place meanwhile.
 */
export function checkMessage(services: Services, { args, settings }: AdmittedCall, channel: string): () => void {
  if (textsIn(args).some((text) => holdsSecret(text, services.credentials)))
    throw new ToolError(
      'The message holds a secret, such as a key or a password. Nothing was sent; take it out.',
      'denied',
    );

  const database = services.store().recordsOf(outbound);
  const { messagesPerMinute } = settings.limits;
  const requireRoom = (now: number): void => {
    const blocking = database.get<{ at: number }>(
      'SELECT at FROM sent WHERE channel = ? AND at BETWEEN ? AND ? ORDER BY at DESC LIMIT 1 OFFSET ?',
      channel,
      now - windowMs,
      // A clock that was set back must not block the channel until it has caught up.
      now + windowMs,
      messagesPerMinute - 1,
    );
    if (!blocking) return;
    const limit = `${count(messagesPerMinute, 'message')} a minute on ${channel}`;
    const seconds = Math.ceil((blocking.at + windowMs + 1 - now) / 1000);
    throw new ToolError(
      `The rate limit of ${limit} is reached (limits.messagesPerMinute). Nothing was sent; try again in ${seconds} s.`,
      'denied',
    );
  };
  requireRoom(Date.now());
  return () =>
    database.transaction(() => {
      const now = Date.now();
      requireRoom(now);
      database.run('DELETE FROM sent WHERE at < ?', now - windowMs);
      database.run('INSERT INTO sent VALUES (?, ?)', channel, now);
    });
}

export function holdsSecret(text: string, credentials: Iterable<string>): boolean {
  // The shapes that records mask also fit plain phrases, such as "Basic responsibilities", so only tokens are tried.
  const tokens = text.split(/\s+/).filter((word) => /\d/.test(word));
  return (
    redactCredentials(text, credentials) !== text ||
    // As in a configuration file, a value needs no quotes.
    findSecrets('message.env', text).length > 0 ||
    tokens.some((token) => redactSecretShapes(token) !== token)
  );
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}
