import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { writePrivateFile } from '../../store/private-files.js';
import type { Store } from '../../store/store.js';

const nonceBytes = 12;
const tagBytes = 16;

/** Named secrets, in a file that is encrypted with a key of this home. */
export class Secrets {
  /** `credentials` is the set of values that results and records mask. */
  constructor(
    private readonly store: Store,
    private readonly credentials: Set<string>,
  ) {}

  get(name: string): string | undefined {
    const value = this.readAll().get(name);
    if (value !== undefined) this.credentials.add(value);
    return value;
  }

  set(name: string, value: string): void {
    this.store.database.transaction(() => {
      const nonce = randomBytes(nonceBytes);
      const cipher = createCipheriv('aes-256-gcm', this.store.keyFor('secrets'), nonce);
      const text = JSON.stringify([...this.readAll().set(name, value)]);
      const sealed = Buffer.concat([cipher.update(text), cipher.final()]);
      writePrivateFile(this.path, Buffer.concat([nonce, cipher.getAuthTag(), sealed]));
    });
  }

  private get path(): string {
    return this.store.home.file('state', 'secrets');
  }

  private readAll(): Map<string, string> {
    if (!existsSync(this.path)) return new Map();
    const content = readFileSync(this.path);
    const decipher = createDecipheriv('aes-256-gcm', this.store.keyFor('secrets'), content.subarray(0, nonceBytes));
    decipher.setAuthTag(content.subarray(nonceBytes, nonceBytes + tagBytes));
    const text = Buffer.concat([decipher.update(content.subarray(nonceBytes + tagBytes)), decipher.final()]);
    return new Map(JSON.parse(text.toString()));
  }
}
