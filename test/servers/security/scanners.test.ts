import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { connect } from '../../support/gateway.js';
import { Scratch, writeWithFolders } from '../../support/scratch.js';
import { madeUpKey } from './twins.js';

const semgrepReport = {
  results: ['app.go', 'private/plan.go'].map((path) => ({
    check_id: 'go.lang.security.audit.string-formatted-query',
    path,
    start: { line: 2 },
    extra: {
      message: `A query is built from ${madeUpKey}`,
      severity: 'ERROR',
      metadata: { cwe: ['CWE-89: SQL Injection'] },
    },
  })),
  errors: [],
};
const gitleaksReport = [
  { RuleID: 'generic-api-key', Description: 'A key', File: 'app.go', StartLine: 1, Secret: madeUpKey },
];

/** Shell scripts that answer as the programs' manuals say. */
const standIns = {
  semgrep: `echo '${JSON.stringify(semgrepReport)}'`,
  gitleaks: `while [ "$1" != --report-path ]; do shift; done; echo '${JSON.stringify(gitleaksReport)}' > "$2"`,
  'osv-scanner': 'echo \'{"results": []}\'; echo "connection refused" >&2; exit 127',
};

test('a scan says which scanners ran, and a failed one is no clean result', async () => {
  const scratch = new Scratch({ 'app.go': 'a\nb\n', 'private/plan.go': 'a\nb\n', 'requirements.txt': 'verse==1.0\n' });
  for (const [name, script] of Object.entries(standIns)) {
    writeWithFolders(join(scratch.root, 'bin', name), `#!/bin/sh\n${script}\n`);
    chmodSync(join(scratch.root, 'bin', name), 0o755);
  }
  const rules = [{ verdict: 'deny', path: 'private/**' }];
  scratch.configure('policy.json', { rules });
  const env = { PATH: join(scratch.root, 'bin') + delimiter + process.env.PATH };
  const { ok, fails } = await connect(scratch, [], { env });
  expect(await fails('security_scan')).toMatch(/Approval needed.*semgrep\.dev.*api\.osv\.dev/);

  scratch.configure('policy.json', { level: 'lockdown', rules });
  expect(await ok('security_scan')).toMatch(/semgrep: did not run \(the policy denies.*\n.*\ngitleaks: ran/);

  scratch.configure('policy.json', { level: 'free', rules });
  const scan = await ok('security_scan');
  expect(scan).toMatch(
    /semgrep: ran\nosv-scanner: no result.*connection refused\ngitleaks: ran\n.*Advisories were not checked/,
  );
  expect(scan).toContain('app.go:2 high injection [semgrep:string-formatted-query]');
  expect(scan).toContain('app.go:1 high secret [gitleaks:generic-api-key]');
  expect(scan).not.toContain(madeUpKey);
  expect(scan).not.toContain('private');

  scratch.write('app.go', 'changed\n');
  expect(await ok('scan_findings', { source: 'semgrep' })).toContain('The file has changed since');
});
