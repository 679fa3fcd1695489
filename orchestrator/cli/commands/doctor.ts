import { messageOf } from '../../../sdk/errors.js';
import type { Command } from '../command.js';
import { checks, type Finding } from '../doctor-checks.js';
import { formatTable } from '../table.js';

/** For checks that fail with a system's error, which names no fix of its own. */
const fixes: Readonly<Record<string, string>> = {
  home: 'Fix: set GEZEL_HOME to a folder that you can write to',
  settings: 'Fix: correct that; docs/reference/settings.md lists every setting',
  policy: 'Fix: correct that; every call is refused until then',
  search: "Fix: install Gezel again, without --omit=optional, which leaves out ripgrep's program",
};

export const doctor: Command = {
  usage: ['doctor  Show what is set up, and how to fix what is not'],
  maxArguments: 0,
  showsSetup: true,
  async run(invocation) {
    const findings: (Finding & { check: string })[] = [];
    for (const [check, inspect] of Object.entries(checks)) {
      try {
        for (const finding of await inspect(invocation)) findings.push({ check, ...finding });
      } catch (error) {
        findings.push({ check, status: 'problem', detail: [messageOf(error), fixes[check] ?? []].flat().join(' ') });
      }
    }
    findings.push(...invocation.setup);
    return {
      json: findings,
      text: formatTable(findings.map(({ status, check, detail }) => [status, check, detail])),
      failed: findings.some(({ status }) => status === 'problem'),
    };
  },
};
