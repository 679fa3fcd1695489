import * as z from 'zod';
import { count } from '../../../sdk/authoring.js';
import type { Category, Severity } from '../../common/security/finding.js';
import settingsSection from '../security.settings.js';
import { parseJson, pathInWorkspace, runScanner, type Scanner, safeLine, scannerFailure } from './scanner.js';

const reportSchema = z.object({
  results: z.array(
    z.object({
      check_id: z.string(),
      path: z.string(),
      start: z.object({ line: z.number() }),
      extra: z.object({
        message: z.string(),
        severity: z.string(),
        metadata: z.object({ cwe: z.unknown().optional() }).optional(),
      }),
    }),
  ),
  errors: z.array(z.object({ message: z.string().optional() })).default([]),
});

const severityByLevel: Readonly<Record<string, Severity>> = {
  CRITICAL: 'critical',
  ERROR: 'high',
  HIGH: 'high',
  WARNING: 'medium',
  MEDIUM: 'medium',
  LOW: 'low',
};

/** Numbers in the Common Weakness Enumeration. */
const weaknessesByCategory: readonly (readonly [Category, readonly number[]])[] = [
  ['secret', [259, 321, 522, 798]],
  ['command-injection', [77, 78, 88]],
  ['injection', [74, 89, 90, 94, 95, 96, 611, 943, 1336]],
  ['xss', [79, 80, 116]],
  ['ssrf', [918]],
  ['path-traversal', [22, 23, 73]],
  ['deserialization', [502]],
  ['crypto', [295, 310, 319, 326, 327, 328, 329, 330, 338, 916]],
  ['auth', [285, 287, 306, 345, 347, 352, 614, 862, 863, 942, 1004]],
];

export const semgrep: Scanner = {
  source: 'semgrep',
  program: 'semgrep',
  contacts({ settings }) {
    const rules = settings.section(settingsSection).semgrepRules;
    const host = /^https?:\/\//.test(rules) ? new URL(rules).hostname : /^[prs]\/|^auto$/.test(rules) && 'semgrep.dev';
    return host ? [{ host, purpose: `downloads the rules ${rules}; no code is sent` }] : [];
  },
  async scan(context) {
    const rules = context.settings.section(settingsSection).semgrepRules;
    const args = ['scan', '--json', '--quiet', '--metrics=off', '--disable-version-check', `--config=${rules}`, '.'];
    const result = await runScanner(context, 'semgrep', args);
    const { data: report } = reportSchema.safeParse(parseJson(result.stdout));
    // Status 1 means findings, and a higher one that the scan did not happen.
    if (!report || (result.status !== 0 && result.status !== 1))
      throw scannerFailure(result, report?.errors[0]?.message);
    return {
      caveat: report.errors.length > 0 ? `with ${count(report.errors.length, 'error')} in files or rules` : undefined,
      findings: report.results.map(({ check_id: rule, path, start, extra }) => {
        const category = categoryOf(rule, String(extra.metadata?.cwe));
        return {
          source: 'semgrep',
          path: pathInWorkspace(path, context),
          line: start.line,
          rule: rule.slice(rule.lastIndexOf('.') + 1),
          category,
          severity: severityByLevel[extra.severity] ?? 'info',
          // A rule's message can quote what it matched.
          message: category === 'secret' ? 'A secret is written here.' : safeLine(extra.message),
        };
      }),
    };
  },
};

function categoryOf(rule: string, weaknesses: string): string {
  if (/secret|hard-?coded|credential/i.test(rule)) return 'secret';
  const numbers = Array.from(weaknesses.matchAll(/CWE-(\d+)/g), ([, number]) => Number(number));
  return weaknessesByCategory.find(([, known]) => numbers.some((number) => known.includes(number)))?.[0] ?? 'other';
}
