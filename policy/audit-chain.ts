import { createHmac, hash } from 'node:crypto';

export const chainStart = '';

export function sha256(content: string | Buffer): string {
  return hash('sha256', content, 'hex');
}

/** A record's link in the chain. It covers the link before it, so no record can change, move or go unnoticed. */
export function chainLink(key: Buffer, previous: string, fields: readonly (string | number | null)[]): string {
  return createHmac('sha256', key)
    .update(previous + JSON.stringify(fields))
    .digest('base64url');
}
