import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { messageOf, ToolError } from '../../../sdk/errors.js';
import type { Home } from '../../config/home.js';
import { readOrCreateKey } from '../../store/private-files.js';
import type { Keychain } from './keychain.js';

const nonceBytes = 12;
const tagBytes = 16;
const startOver = 'If the key is lost, remove each secret (gezel secret list, gezel secret remove) and set it again.';

/** Where the key is: under this account in the keychain, or without one in the key file. */
export interface KeyPlace {
  readonly account?: string;
}

/**
 * Encrypts secrets with one key. With a single item in the keychain, macOS asks once and not for each secret, and
 * the 2,560 bytes that Windows allows an item limit nothing.
 */
export class Sealer {
  private readonly keys = new Map<string | undefined, Buffer>();

  constructor(
    private readonly home: Home,
    private readonly keychain: Keychain | undefined,
  ) {}

  /** Makes a key: in the keychain if that gives back what it is given, and otherwise in the file. */
  createKey(): KeyPlace {
    const account = `secrets-${randomBytes(6).toString('hex')}`;
    const key = randomBytes(32).toString('base64');
    try {
      this.keychain?.set(account, key);
      if (this.keychain?.get(account) === key) return { account };
    } catch {
      // A server or a container has no keychain.
    }
    this.home.folder('state');
    readOrCreateKey(this.keyFile);
    return {};
  }

  hasKey(place: KeyPlace): boolean {
    try {
      return this.keyAt(place).length > 0;
    } catch {
      return false;
    }
  }

  /** The name is authenticated too, so a value cannot be moved to a name that has other grants. */
  seal(place: KeyPlace, name: string, text: string): string {
    const nonce = randomBytes(nonceBytes);
    const cipher = createCipheriv('aes-256-gcm', this.keyAt(place), nonce).setAAD(Buffer.from(name));
    const body = Buffer.concat([cipher.update(text), cipher.final()]);
    return Buffer.concat([nonce, cipher.getAuthTag(), body]).toString('base64');
  }

  open(place: KeyPlace, name: string, sealed: string): string {
    const key = this.keyAt(place);
    const bytes = Buffer.from(sealed, 'base64');
    try {
      const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, nonceBytes), { authTagLength: tagBytes });
      decipher.setAAD(Buffer.from(name)).setAuthTag(bytes.subarray(nonceBytes, nonceBytes + tagBytes));
      return Buffer.concat([decipher.update(bytes.subarray(nonceBytes + tagBytes)), decipher.final()]).toString();
    } catch {
      throw new ToolError(`The stored secret ${name} is damaged. Run: gezel secret set ${name}`);
    }
  }

  /** Throws, with the fix, where the key is out of reach. */
  keyAt({ account }: KeyPlace): Buffer {
    const key = this.keys.get(account) ?? (account === undefined ? this.fromFile() : this.fromKeychain(account));
    this.keys.set(account, key);
    return key;
  }

  private get keyFile(): string {
    return this.home.file('state', 'secrets.key');
  }

  private fromFile(): Buffer {
    if (existsSync(this.keyFile)) return readOrCreateKey(this.keyFile);
    throw new ToolError(`The key to the stored secrets, ${this.keyFile}, is missing. Put it back. ${startOver}`);
  }

  private fromKeychain(account: string): Buffer {
    let cause = this.keychain ? `it has no item gezel/${account}` : 'GEZEL_KEYCHAIN is off';
    try {
      const key = this.keychain?.get(account);
      if (key) return Buffer.from(key, 'base64');
    } catch (error) {
      cause = messageOf(error).replace(/\s+/g, ' ');
    }
    throw new ToolError(
      `The key to the stored secrets is in the system's keychain, which did not give it (${cause}). Unlock the keychain and try again. ${startOver}`,
    );
  }
}
