import { join } from 'node:path';
import JSZip from 'jszip';
import { expect, test } from 'vitest';
import { lockedPackages, lockFilesSavedAs } from '../servers/security/lock-files.js';
import { connect } from '../support/gateway.js';
import { lacks, Scratch, writeWithFolders } from '../support/scratch.js';

const flawedPackages = { npm: 'left', PyPI: 'some-lib', Go: 'example.com/mod', 'crates.io': 'crab' };

/** An offline database with one made-up advisory. */
function databaseOf(ecosystem, name) {
  const id = `TEST-${ecosystem}`;
  const ranges = [
    { type: ecosystem === 'PyPI' ? 'ECOSYSTEM' : 'SEMVER', events: [{ introduced: '0' }, { fixed: '99.0.0' }] },
  ];
  const advisory = {
    id,
    modified: '2026-01-01T00:00:00Z',
    summary: 'A made-up flaw',
    severity: [{ type: 'CVSS_V3', score: 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H' }],
    affected: [{ package: { ecosystem, name }, ranges }],
  };
  return new JSZip().file(`${id}.json`, JSON.stringify(advisory)).generateAsync({ type: 'nodebuffer' });
}

test.skipIf(lacks('osv-scanner'))('the real osv-scanner checks every kind of lock file', async () => {
  const scratch = new Scratch(lockFilesSavedAs());
  scratch.configure('settings.json', { securityScan: { osvOffline: true } });
  const cache = join(scratch.root, 'databases');
  const { ok } = await connect(scratch, [], { env: { OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY: cache } });
  expect(await ok('security_scan')).toMatch(/osv-scanner: no result.*Advisories were not checked/s);

  for (const [ecosystem, name] of Object.entries(flawedPackages))
    writeWithFolders(join(cache, 'osv-scanner', ecosystem, 'all.zip'), await databaseOf(ecosystem, name));
  expect(await ok('security_scan')).toMatch(
    new RegExp(`osv-scanner checked ${lockedPackages.length} on .*, and 4 had advisories`),
  );
  scratch.write('new/requirements.txt', 'later==1.0\n');
  const list = await ok('list_dependencies');
  expect(list).toContain('left 1.0.0 (npm, MIT)\n  critical TEST-npm: A made-up flaw (fixed in 99.0.0)');
  expect(list).toContain('later 1.0 (PyPI): not checked');
  expect(list.indexOf('Some_Lib')).toBeLessThan(list.indexOf('berry'));
  expect(await ok('scan_findings', { source: 'osv' })).toContain('go/go.mod critical dependency [osv:TEST-Go]');
});
