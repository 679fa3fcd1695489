import { posix } from 'node:path';
import * as z from 'zod';
import { defineTool, type Files, read, shorten } from '../../../sdk/authoring.js';
import { bySeverity, severities } from '../../common/security/finding.js';
import { fitLines, pageNote } from '../../common/text/search-report.js';
import { assess } from '../assessment.js';
import { stringOf, tableOf } from '../dependencies/dependency.js';
import type { Package } from '../dependencies/inventory.js';
import { tally } from '../report.js';
import { type Advisory, parseJson } from '../scanners/scanner.js';

export const listDependencies = defineTool({
  name: 'list_dependencies',
  description:
    'List packages from npm, pnpm, yarn, Python, Go and Cargo lock files, with version, licence and advisories; vulnerable ones first, then direct ones. Advisories come from the last security_scan with osv-scanner, and the reply says if they were not checked.',
  input: z.object({
    query: z.string().max(200).optional().describe('Part of a name'),
    maxResults: z.int().min(1).max(2000).default(200),
    cursor: z.int().min(0).default(0),
  }),
  effects: () => [read('.')],
  run: ({ query = '', maxResults, cursor }, context) =>
    assess(context, async (assessment) => {
      const { packages, notes } = assessment.inventory;
      if (packages.length === 0) return [assessment.advisoryLine(), ...notes];
      const rank = (each: Package): number =>
        Math.min(
          severities.length,
          ...(assessment.advisoriesOf(each) ?? []).map(({ severity }) => severities.indexOf(severity)),
        );
      const found = packages
        .filter(({ name }) => name.toLowerCase().includes(query.toLowerCase()))
        .sort(
          (left, right) =>
            rank(left) - rank(right) ||
            Number(right.isDirect) - Number(left.isDirect) ||
            left.name.localeCompare(right.name),
        );
      const wasScanned = packages.some((each) => assessment.advisoriesOf(each));
      const described: string[] = [];
      for (const each of found.slice(cursor, cursor + maxResults)) {
        const license = each.license ?? (await installedLicense(each, context.fs));
        described.push(describe(each, license) + (wasScanned ? describeAdvisories(assessment.advisoriesOf(each)) : ''));
      }
      const lines = fitLines(described, context.outputChars - 2000);
      return [
        assessment.advisoryLine(),
        `From: ${shorten(
          tally(packages, ({ path }) => `in ${path}`),
          1000,
        )}. A licence is shown where the lock file or node_modules has it.`,
        ...(found.length === 0
          ? [`No package has "${query}" in its name.`]
          : [...lines, ...pageNote(cursor, lines.length, found.length, 'packages')]),
        ...notes,
      ];
    }),
});

function describe(
  { ecosystem, name, version, isLocked, isDirect, isDev }: Package,
  license: string | undefined,
): string {
  const traits = [
    ecosystem,
    isDirect && 'direct',
    isDev && 'dev',
    !isLocked && 'not locked',
    license && shorten(license, 60),
  ];
  return `${name} ${version} (${traits.filter(Boolean).join(', ')})`;
}

function describeAdvisories(advisories: readonly Advisory[] | undefined): string {
  if (!advisories) return ': not checked';
  const lines = advisories
    .toSorted(bySeverity)
    .map(
      ({ id, severity, summary, fixedIn }) =>
        `\n  ${severity} ${id}: ${summary}${fixedIn ? ` (fixed in ${fixedIn})` : ''}`,
    );
  return lines.join('');
}

async function installedLicense({ ecosystem, name, version, path }: Package, fs: Files): Promise<string | undefined> {
  if (ecosystem !== 'npm') return undefined;
  for (const folder of [name, `.pnpm/${name.replace('/', '+')}@${version}/node_modules/${name}`]) {
    const manifest = posix.join(path, '../node_modules', folder, 'package.json');
    if (!fs.shows(manifest, 'look') || !(await fs.stat(manifest)) || !fs.shows(manifest)) continue;
    const installed = tableOf(parseJson((await fs.read(manifest)).toString()));
    if (installed.version === version) return stringOf(installed.license);
  }
  return undefined;
}
