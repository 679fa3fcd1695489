import { messageOf } from '../../../sdk/errors.js';
import type { Command } from '../command.js';
import { checks, type Finding } from '../doctor-checks.js';
import { formatTable } from '../table.js';

export const doctor: Command = {
  usage: ['doctor  Show what is set up, and how to fix what is not'],
  maxArguments: 0,
  async run(invocation) {
    const findings: (Finding & { check: string })[] = [];
    for (const [check, inspect] of Object.entries(checks)) {
      try {
        for (const finding of await inspect(invocation)) findings.push({ check, ...finding });
      } catch (error) {
        findings.push({ check, status: 'problem', detail: messageOf(error) });
      }
    }
    return {
      json: findings,
      text: formatTable(findings.map(({ status, check, detail }) => [status, check, detail])),
      failed: findings.some(({ status }) => status === 'problem'),
    };
  },
};
