import { X509Certificate } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { join } from 'node:path';
import { sha256 } from '../../../policy/audit-chain.js';
import { writePrivateFile } from '../../store/private-files.js';
import type { Store } from '../../store/store.js';

const day = 24 * 60 * 60 * 1000;
/** Apple's platforms refuse a certificate that is valid for more than 825 days. */
const lifetimeMs = 800 * day;
const renewWithinMs = 30 * day;

export interface Certificate {
  readonly key: string;
  readonly cert: string;
  /** The file that a client is told to trust. */
  readonly path: string;
}

/** A self-signed certificate for loopback and `otherNames`, kept across starts so that clients can pin it. */
export function loadCertificate(store: Store, otherNames: readonly string[] = []): Promise<Certificate> {
  const folder = store.home.folder(
    'state',
    'tls',
    ...(otherNames.length > 0 ? [sha256(otherNames.join()).slice(0, 8)] : []),
  );
  const [keyPath, path] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
  return store.locks.hold([path], undefined, async () => {
    if (!existsSync(keyPath) || !isCurrent(path)) {
      const generated = await generate(['localhost', '127.0.0.1', ...otherNames]);
      writePrivateFile(keyPath, generated.private);
      writePrivateFile(path, generated.cert);
    }
    return { key: readFileSync(keyPath, 'utf8'), cert: readFileSync(path, 'utf8'), path };
  });
}

function isCurrent(path: string): boolean {
  try {
    return Date.parse(new X509Certificate(readFileSync(path)).validTo) > Date.now() + renewWithinMs;
  } catch {
    return false;
  }
}

/** It is no authority, so trusting it lets nobody pose as another site. */
async function generate(names: readonly string[]): Promise<{ private: string; cert: string }> {
  const selfsigned = await import('selfsigned');
  return selfsigned.generate([{ name: 'commonName', value: 'Gezel' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    notBeforeDate: new Date(Date.now() - day),
    notAfterDate: new Date(Date.now() + lifetimeMs),
    extensions: [
      { name: 'basicConstraints', cA: false },
      { name: 'extKeyUsage', serverAuth: true },
      {
        name: 'subjectAltName',
        altNames: names.map((name) => (isIP(name) ? { type: 7, ip: name } : { type: 2, value: name })),
      },
    ],
  });
}
