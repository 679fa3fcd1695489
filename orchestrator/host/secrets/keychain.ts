import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Entry } from '@napi-rs/keyring';

/** Both throw where the keychain is locked or cannot be reached. */
export interface Keychain {
  get(account: string): string | undefined;
  set(account: string, value: string): void;
}

/** Undefined where there is none, or `GEZEL_KEYCHAIN=off`. Its library loads at the first read or write. */
export function systemKeychain(environment: NodeJS.ProcessEnv): Keychain | undefined {
  if (environment.GEZEL_KEYCHAIN === 'off') return undefined;
  return {
    get(account) {
      if (process.platform === 'linux') findSessionBus();
      return entryFor(account).getPassword() ?? undefined;
    },
    set: (account, value) => entryFor(account).setPassword(value),
  };
}

/** Some clients start us without the variable, and a key that was stored from a terminal would be out of reach. */
function findSessionBus(): void {
  const usual = `/run/user/${process.getuid?.()}/bus`;
  if (!process.env.DBUS_SESSION_BUS_ADDRESS && existsSync(usual))
    process.env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${usual}`;
}

function entryFor(account: string): Entry {
  const keyring: typeof import('@napi-rs/keyring') = createRequire(import.meta.url)('@napi-rs/keyring');
  // Left to itself, the library falls back to the kernel's keyring on Linux, which a reboot empties.
  return new keyring.Entry('gezel', account, { linux: { store: 'secret-service' } });
}
