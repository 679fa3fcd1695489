// A gate: it approves, or rejects with the instruction for the repair.
//   gezel script run examples/scripts/changelog-gate.ts
import { defineScript, gezel } from 'gezel-mcp/sdk';
import { gateResult, requireOrderedSections, workspaceFromGezel } from 'gezel-mcp/sdk/checks';

export const meta = defineScript({
  name: 'changelog-gate',
  description: "Hold a release until the changelog has a heading for package.json's version.",
  kind: 'gate',
  requires: ['workspace.read'],
});

const { version } = JSON.parse(await gezel.fs.read('package.json'));
const changelog = (await workspaceFromGezel(gezel).read('CHANGELOG.md')) ?? '';
const { ok } = requireOrderedSections(changelog, [version]);

gezel.output(gateResult(ok, ok ? `CHANGELOG.md covers ${version}.` : `Add a section "## ${version}" to CHANGELOG.md.`));
