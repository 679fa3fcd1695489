import type { DLogger } from '@dbos-inc/dbos-sdk';
import { messageOf, ToolError } from '../../sdk/errors.js';
import { log } from '../log.js';
import type { Services } from '../pipeline/services.js';
import fleetSettings from './fleet.settings.js';

export const dbosPackage = '@dbos-inc/dbos-sdk';

/** As DBOS knows them. The version changes only with what a run's steps store. */
export const dbosNames = { application: 'gezel', version: 'gezel-2', queue: 'gezel-agents', workflow: 'gezelAgent' };

/** Throws, with the fix, unless this home is set up for a fleet. From here on the credential is masked. */
export function databaseUrlOf({ configuration, credentials, installation, home }: Services): string {
  const { databaseUrl } = configuration.section(fleetSettings);
  if (!databaseUrl) throw new ToolError(`Set fleet.databaseUrl in ${home.file('settings.json')}; see docs/fleet.md.`);
  if (!installation.hasPackage(dbosPackage))
    throw new ToolError(
      `The fleet needs an opt-in package. Where Gezel is installed, run: npm install ${dbosPackage}@5`,
    );
  const password = URL.canParse(databaseUrl) ? decodeURIComponent(new URL(databaseUrl).password) : '';
  for (const secret of [databaseUrl, password, process.env.PGPASSWORD]) if (secret) credentials.add(secret);
  return databaseUrl;
}

/** DBOS would write to stdout, and say the same thing at each retry. */
export function quietLogger(mask: (text: string) => string): DLogger {
  let last = '';
  const report = (entry: unknown): void => {
    const line = mask(messageOf(entry)).split('\n')[0] ?? '';
    if (line !== last) log(`queue: ${line}`);
    last = line;
  };
  return { debug() {}, info() {}, warn: report, error: report };
}
