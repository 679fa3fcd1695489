import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../../policy/audit-chain.js';
import type { ScriptMeta } from '../../../sdk/script/meta.js';
import type { Installation } from '../../config/installation.js';
import type { SdkModule } from './specifiers.js';

/** What the build notes about the standard scripts, in `sandbox/standard.json`. */
export interface StandardIndex {
  readonly sha256: string;
  readonly scripts: readonly ScriptMeta[];
}

/** The folder of the programs that run inside the sandbox. */
export function guestFolder({ distFolder }: Installation): string {
  return join(distFolder, 'sandbox');
}

export function sdkFolder({ distFolder }: Installation): string {
  return join(distFolder, 'sdk');
}

export function sdkCode(installation: Installation, module: SdkModule): string {
  return readFileSync(join(sdkFolder(installation), `${module}.js`), 'utf8');
}

export function standardIndex(installation: Installation): StandardIndex {
  return JSON.parse(readFileSync(join(guestFolder(installation), 'standard.json'), 'utf8'));
}

/** These very bytes are what runs, since they are trusted where other code is not. */
export function verifiedStandardCode(installation: Installation): string {
  const path = join(guestFolder(installation), 'standard.js');
  const code = readFileSync(path, 'utf8');
  if (sha256(code) !== standardIndex(installation).sha256)
    throw new Error(
      `${path} is not as it was built, so the standard scripts do not run. Build or install Gezel again.`,
    );
  return code;
}
