import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto';
import {
  type AuthenticationCreds,
  BufferJSON,
  initAuthCreds,
  proto,
  type SignalDataSet,
  type SignalDataTypeMap,
  type SignalKeyStore,
} from 'baileys';
import type { Database } from '../../../../sdk/authoring.js';

const cipher = 'aes-256-gcm';
const nonceBytes = 12;
const tagBytes = 16;

/** The linked device's credentials and Signal keys, encrypted, each stored as soon as it changes. */
export class DeviceKeys implements SignalKeyStore {
  readonly creds: AuthenticationCreds;
  private readonly key: Buffer;
  /** A new pairing has its own rows, so that one which fails leaves the last one working. */
  private readonly pairing: string;

  constructor(
    readonly database: Database,
    hexKey: string,
  ) {
    this.key = Buffer.from(hexKey, 'hex');
    this.pairing = createHash('sha256').update(this.key).digest('hex').slice(0, 16);
    this.creds = this.load('creds') ?? initAuthCreds();
  }

  get<Type extends keyof SignalDataTypeMap>(type: Type, ids: string[]): Record<string, SignalDataTypeMap[Type]> {
    const entries = ids.flatMap((id) => {
      const value = this.load<object>(`${type}/${id}`);
      if (value === undefined) return [];
      return [[id, type === 'app-state-sync-key' ? proto.Message.AppStateSyncKeyData.fromObject(value) : value]];
    });
    return Object.fromEntries(entries);
  }

  set(data: SignalDataSet): void {
    this.database.transaction(() => {
      for (const [type, values] of Object.entries(data))
        for (const [id, value] of Object.entries(values)) this.store(`${type}/${id}`, value);
    });
  }

  updateCreds(update: Partial<AuthenticationCreds>): void {
    this.store('creds', Object.assign(this.creds, update));
  }

  forgetOtherPairings(): void {
    this.database.run('DELETE FROM whatsapp_keys WHERE pairing <> ?', this.pairing);
  }

  private load<Value>(name: string): Value | undefined {
    const { sealed } =
      this.database.get<{ sealed: Uint8Array }>(
        'SELECT sealed FROM whatsapp_keys WHERE pairing = ? AND name = ?',
        ...[this.pairing, name],
      ) ?? {};
    if (!sealed) return undefined;
    const opener = createDecipheriv(cipher, this.key, sealed.subarray(0, nonceBytes));
    opener.setAuthTag(sealed.subarray(-tagBytes));
    const text = Buffer.concat([opener.update(sealed.subarray(nonceBytes, -tagBytes)), opener.final()]).toString();
    return JSON.parse(text, BufferJSON.reviver);
  }

  private store(name: string, value: unknown): void {
    if (value === null || value === undefined) {
      this.database.run('DELETE FROM whatsapp_keys WHERE pairing = ? AND name = ?', this.pairing, name);
      return;
    }
    const nonce = randomBytes(nonceBytes);
    const sealer = createCipheriv(cipher, this.key, nonce);
    const parts = [
      nonce,
      sealer.update(JSON.stringify(value, BufferJSON.replacer)),
      sealer.final(),
      sealer.getAuthTag(),
    ];
    this.database.run(
      'INSERT OR REPLACE INTO whatsapp_keys VALUES (?, ?, ?)',
      this.pairing,
      name,
      Buffer.concat(parts),
    );
  }
}
