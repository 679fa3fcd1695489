import * as z from 'zod';
import { type Context, count, defineTool, ifAllowed, read, ToolError } from '../../../sdk/authoring.js';
import { queryIndex } from '../../common/index/query-index.js';
import { assess } from '../assessment.js';
import { readInventory } from '../dependencies/inventory.js';
import { securityFacet } from '../facet.js';
import { IndexedProject } from '../indexed-project.js';
import { formatFinding, section, severityLine } from '../report.js';
import { saveScan, scanners } from '../scanners/scan-records.js';
import { type Scanner, scannerTimeoutMs } from '../scanners/scanner.js';

const maxShownFindings = 15;

export const securityScan = defineTool({
  name: 'security_scan',
  description:
    'Scan the workspace for vulnerabilities and secrets. Built-in rules cover JavaScript, TypeScript and Python with nothing installed; semgrep, osv-scanner (dependency advisories) and gitleaks run too if present. Says which ran, and lists the worst findings.',
  input: z.object({ useExternalTools: z.boolean().default(true) }),
  effects: () => [read('.')],
  mayAlso: ['network'],
  timeoutMs: () => (scanners.length + 1) * scannerTimeoutMs,
  async plan({ useExternalTools }, context) {
    const contacts = (useExternalTools ? await installedScanners(context) : []).flatMap((scanner) =>
      scanner.contacts(context).map((contact) => ({ ...contact, program: scanner.program })),
    );
    const lines = contacts.map(({ program, host, purpose }) => `${program} contacts ${host}: it ${purpose}.`);
    return {
      preview: ['Scan the workspace.', ...lines, 'With useExternalTools: false, the scan uses no network.'].join('\n'),
      effects: contacts.map(({ host }) => ifAllowed({ kind: 'network', host })),
    };
  },
  async run({ useExternalTools }, context) {
    const installed = await installedScanners(context);
    const outcomes: string[] = [];
    for (const scanner of scanners) {
      const obstacle = !installed.includes(scanner)
        ? 'not installed'
        : !useExternalTools && 'useExternalTools is false';
      outcomes.push(
        `${scanner.program}: ${obstacle ? `did not run (${obstacle})` : await runAndSave(scanner, context)}`,
      );
    }
    return assess(context, async (assessment) => {
      const { project, scans } = assessment;
      const findings = await assessment.findings();
      const worst = assessment.shown(findings.filter(({ severity }) => severity !== 'info'));
      const earlier = scanners.map(({ source }) => scans.get(source)?.at);
      return [
        `Built-in rules ran on ${count(project.sourceFiles.size, 'JavaScript, TypeScript or Python file')}, and the secret scanner on ${count(project.hashes().size, 'text file')}.`,
        ...outcomes.map((outcome, position) =>
          earlier[position] && !outcome.includes(': ran')
            ? `${outcome}; its results of ${earlier[position]} are included`
            : outcome,
        ),
        assessment.advisoryLine(),
        severityLine(findings),
        ...section('Worst first (scan_findings has all)', worst.map(formatFinding), maxShownFindings),
        ...assessment.inventory.notes,
      ];
    });
  },
});

async function installedScanners({ exec }: Context): Promise<Scanner[]> {
  const places = await Promise.all(scanners.map(({ program }) => exec.findHelper(program)));
  return scanners.filter((_scanner, position) => places[position]);
}

/** Says how it went. One scanner's failure does not fail the scan. */
async function runAndSave(scanner: Scanner, context: Context): Promise<string> {
  const refused = scanner.contacts(context).find(({ host }) => !context.net.allows(host));
  if (refused) return `did not run (the policy denies network access to ${refused.host})`;
  const { hashes, lockFiles } = await queryIndex(context, securityFacet, (index) => ({
    hashes: new IndexedProject(index).hashes(),
    lockFiles: readInventory(index).lockFiles,
  }));
  context.progress(`Running ${scanner.program}`);
  try {
    const result = await scanner.scan(context, lockFiles);
    const findings = result.findings.map((finding) => ({ ...finding, hash: hashes.get(finding.path) }));
    await saveScan(context, scanner.source, { ...result, findings });
    return result.caveat ? `ran, ${result.caveat}` : 'ran';
  } catch (error) {
    context.signal.throwIfAborted();
    if (error instanceof ToolError) return `no result, since ${error.message}`;
    throw error;
  }
}
