import { posix } from 'node:path';
import * as z from 'zod';
import { ToolError } from '../../../sdk/authoring.js';
import type { Severity } from '../../common/security/finding.js';
import { packageKey, versionKey } from '../dependencies/dependency.js';
import settingsSection from '../security.settings.js';
import { type Advisory, parseJson, runScanner, type Scanner, safeLine, scannerFailure } from './scanner.js';

const identity = z.object({ name: z.string(), ecosystem: z.string() });

const vulnerabilitySchema = z.object({
  id: z.string(),
  summary: z.string().default(''),
  database_specific: z.object({ severity: z.string().optional() }).nullish(),
  affected: z
    .array(
      z.object({
        package: identity.optional(),
        ranges: z
          .array(z.object({ type: z.string(), events: z.array(z.object({ fixed: z.string().optional() })) }))
          .default([]),
      }),
    )
    .default([]),
});

const packageSchema = z.object({
  package: identity.extend({ version: z.string() }),
  vulnerabilities: z.array(vulnerabilitySchema).nullish(),
  /** Each group is one flaw, under all its ids. */
  groups: z.array(z.object({ ids: z.array(z.string()), max_severity: z.string().optional() })).nullish(),
});

const reportSchema = z.object({ results: z.array(z.object({ packages: z.array(packageSchema) })) });

export const osv: Scanner = {
  source: 'osv',
  program: 'osv-scanner',
  contacts: ({ settings }) =>
    settings.section(settingsSection).osvOffline
      ? []
      : [{ host: 'api.osv.dev', purpose: 'sends the names and versions of your dependencies' }],
  async scan(context, lockFiles) {
    if (lockFiles.length === 0) throw new ToolError('there is no lock file to check');
    const result = await runScanner(context, 'osv-scanner', [
      ...['scan', 'source', '--format=json', '--all-packages'],
      // Call analysis would build the workspace's code, and resolving would contact further hosts.
      ...['--no-call-analysis=all', '--no-resolve'],
      ...(context.settings.section(settingsSection).osvOffline ? ['--offline'] : []),
      ...lockFiles.map(
        (path) => `--lockfile=${path.endsWith('.txt') ? 'requirements.txt' : posix.basename(path)}:${path}`,
      ),
    ]);
    const { data: report } = reportSchema.safeParse(parseJson(result.stdout));
    // After a failed look-up it can still print every package, with no advisories.
    const isTrusted =
      (result.status === 0 || result.status === 1) && !/could not load db|unable to fetch/i.test(result.stderr);
    if (!report || !isTrusted) throw scannerFailure(result);
    const packages = report.results.flatMap((entry) => entry.packages);
    return {
      findings: [],
      advisories: Object.fromEntries(packages.map((each) => [versionKey(each.package), advisoriesOf(each)])),
    };
  },
};

function advisoriesOf({ package: own, vulnerabilities, groups }: z.output<typeof packageSchema>): Advisory[] {
  const flaws = groups ?? vulnerabilities?.map(({ id }) => ({ ids: [id], max_severity: undefined })) ?? [];
  return flaws.map(({ ids, max_severity: score }) => {
    const records = vulnerabilities?.filter(({ id }) => ids.includes(id)) ?? [];
    const record = records.find(({ summary }) => summary) ?? records[0];
    const fixes = (record?.affected ?? [])
      .filter((affected) => affected.package && packageKey(affected.package) === packageKey(own))
      .flatMap(({ ranges }) => ranges.filter(({ type }) => type !== 'GIT'))
      .flatMap(({ events }) => events.flatMap(({ fixed }) => fixed ?? []));
    return {
      id: record?.id ?? ids.join(', '),
      severity: severityOf(score, record?.database_specific?.severity),
      summary: safeLine(record?.summary ?? ''),
      fixedIn: fixes.join(', ') || undefined,
    };
  });
}

/** By its CVSS score, else by the database's word for it. One with neither counts as medium. */
function severityOf(score: string | undefined, word = ''): Severity {
  const bands = [
    ['critical', 9],
    ['high', 7],
    ['medium', 4],
    ['low', 0],
  ] as const;
  return (
    bands.find(([name, lowest]) => (score ? Number(score) >= lowest : name === word.toLowerCase()))?.[0] ?? 'medium'
  );
}
