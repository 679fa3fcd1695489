import { setTimeout as sleep } from 'node:timers/promises';
import { redactSecretShapes } from '../../../policy/redaction.js';
import { messageOf } from '../../../sdk/errors.js';
import { textOf, toRichOutput } from '../../../sdk/output.js';
import { count } from '../../../sdk/wording.js';
import { settingsOrDefaults } from '../../config/settings.js';
import mountSettings from '../../mcp/upstreams/mounts.settings.js';
import { UpstreamScope } from '../../mcp/upstreams/scope.js';
import { serversFor } from '../../mcp/upstreams/summaries.js';
import { redactOutput } from '../../pipeline/output-cap.js';
import type { Finding } from '../doctor-checks.js';
import type { Invocation } from '../invocation.js';

const patienceMs = 15_000;

/** Connects to each server that may start, as a client's first list would, and to each mounted toolset. */
export async function checkUpstreams(invocation: Invocation): Promise<Finding[]> {
  const { services } = invocation;
  const findings = await Promise.all([...checkDeclared(invocation), ...checkMounted(invocation)]);
  // A failure quotes what the server printed.
  const masked = (detail: string): string =>
    redactSecretShapes(textOf(redactOutput(toRichOutput(detail), services.credentials)));
  return findings.map(({ status, detail }) => ({ status, detail: masked(detail) }));
}

function checkDeclared({ services, caller }: Invocation): Promise<Finding>[] {
  const settings = settingsOrDefaults(services.settings);
  const scope = new UpstreamScope(services, caller, settings);
  return scope.upstreams.map(async (upstream): Promise<Finding> => {
    const { name, declared } = upstream;
    const refusal = scope.refusalToStart(upstream);
    if (refusal) return { status: 'note', detail: `${name} may not start: ${refusal}` };
    return attempt(name, `Fix: check its entry in ${declared.source}`, async () => {
      await scope.start(upstream);
      const { tools, withheld } = await serversFor(services, caller, settings).offerOf(name);
      const detail = `${name} answers, with ${count(tools.length, 'tool')}`;
      return withheld ? { status: 'note', detail: `${detail}. ${withheld}` } : { status: 'ok', detail };
    });
  });
}

function checkMounted({ services }: Invocation): Promise<Finding>[] {
  const { catalog, configuration, settings } = services;
  if (settingsOrDefaults(settings).mounts === undefined) return [];
  const fix = 'Fix: run gezel serve --http there, or correct "mounts" in settings.json';
  return Object.entries(configuration.section(mountSettings))
    .filter(([toolset]) => catalog.manifest.toolsets.some(({ id }) => id === toolset))
    .map(([toolset, mount]) =>
      attempt(toolset, fix, async () => {
        await (await services.upstreams().mounts()).reach(toolset, mount);
        return { status: 'ok', detail: `${toolset} is mounted from ${new URL(mount.url).origin}` };
      }),
    );
}

function attempt(name: string, fix: string, check: () => Promise<Finding>): Promise<Finding> {
  const late: Finding = { status: 'note', detail: `${name} has not answered in ${patienceMs / 1000} s. ${fix}` };
  return Promise.race([
    check().catch((error: unknown): Finding => ({ status: 'problem', detail: `${messageOf(error)} ${fix}` })),
    sleep(patienceMs, late, { ref: false }),
  ]);
}
