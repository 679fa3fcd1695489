import * as z from 'zod';
import { cacheFileOf } from '../../common/index/query-index.js';
import { securityFacet, securityWorker } from '../facet.js';
import { parseJson, pathInWorkspace, runScanner, type Scanner, safeLine, scannerFailure } from './scanner.js';

/** `Secret` and `Match` are left unread. */
const reportSchema = z.array(
  z.object({ RuleID: z.string(), Description: z.string().default(''), File: z.string(), StartLine: z.number() }),
);

export const gitleaks: Scanner = {
  source: 'gitleaks',
  program: 'gitleaks',
  contacts: () => [],
  async scan(context) {
    // Every release of version 8 has `detect`, and only later ones can report to stdout.
    const reportPath = `${cacheFileOf(context, securityFacet).path}.${context.call.id}.json`;
    const options = ['--no-git', '--source', '.', '--redact', '--no-banner', '--exit-code', '0'];
    const result = await runScanner(context, 'gitleaks', [
      'detect',
      ...options,
      '--report-format',
      'json',
      '--report-path',
      reportPath,
    ]);
    const report = reportSchema.safeParse(
      parseJson(await context.workers.run(securityWorker, 'takeReport', reportPath)),
    );
    if (!report.success) throw scannerFailure(result);
    return {
      findings: report.data.map(({ RuleID, Description, File, StartLine }) => ({
        source: 'gitleaks',
        path: pathInWorkspace(File, context),
        line: StartLine,
        rule: RuleID,
        category: 'secret',
        severity: 'high',
        message: safeLine(Description),
      })),
    };
  },
};
