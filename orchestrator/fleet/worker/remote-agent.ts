import { rm } from 'node:fs/promises';
import * as z from 'zod';
import { compileRules } from '../../../policy/rules.js';
import type { EffectKind } from '../../../sdk/effects.js';
import { messageOf } from '../../../sdk/errors.js';
import { textOf } from '../../../sdk/output.js';
import { defineTool } from '../../../sdk/tool.js';
import { lazy } from '../../../servers/common/lazy.js';
import type { Ending } from '../../agent/agent-table.js';
import { chatModelOf } from '../../agent/model/chat-model.js';
import { effectOf, maskKeyOf, servedModel } from '../../host/model/model-choice.js';
import type { Workspace } from '../../host/workspaces.js';
import { log } from '../../log.js';
import type { Services } from '../../pipeline/services.js';
import type { Assignment, Snapshot, Terms } from '../protocol.js';
import { Checkout } from './checkout.js';
import { DurableLoop, type DurableStep } from './durable-loop.js';
import type { HubLine } from './hub-line.js';
import { Workplace } from './workplace.js';

/** The hub holds the run to its real limit. */
const longestRunMs = 7 * 24 * 60 * 60_000;

/** Takes one run from its claim to its end. `project` is this process's own, and is emptied for the run. */
export async function runRemoteAgent(
  services: Services,
  hub: HubLine,
  step: DurableStep,
  slot: { name: string; project: string },
): Promise<Ending> {
  const { snapshot, terms, ...claimed } = await hub.ask('claim', { name: slot.name });
  const workspace = await emptyWorkspace(services, slot.project);
  const allowed = new Set<EffectKind>();
  const adopt = (current: Terms): void => adoptTerms(services, workspace, allowed, current);
  adopt(terms);
  const beat = (): Promise<void> => hub.ask('heartbeat', {}).then(adopt, (error: unknown) => log(messageOf(error)));
  let beating: Promise<void> | undefined;
  const heart = setInterval(
    () => {
      beating ??= beat().finally(() => {
        beating = undefined;
      });
    },
    Math.min(terms.leaseMs / 4, 2000),
  );
  try {
    // As text, since DBOS would walk through each tool's schema several times.
    const assignment: Assignment = JSON.parse(await step('assignment', async () => JSON.stringify(claimed.assignment)));
    const ending = await converse(services, hub, step, { assignment, snapshot, workspace, allowed });
    clearInterval(heart);
    await beating;
    await hub.ask('finish', ending);
    return ending;
  } finally {
    clearInterval(heart);
  }
}

async function converse(
  services: Services,
  hub: HubLine,
  step: DurableStep,
  run: { assignment: Assignment; snapshot: Snapshot; workspace: Workspace; allowed: ReadonlySet<EffectKind> },
): Promise<Ending> {
  const { assignment, snapshot, workspace, allowed } = run;
  const caller = { ...assignment.caller, allowed, folder: workspace.root };
  const packs = services.home.folder('cache', 'fleet');
  const checkout = lazy(() => Checkout.create(workspace.root, snapshot, packs, () => hub.ask('objects', {})));
  let ending: Ending | undefined;
  const tool = defineTool({
    name: 'agent',
    description: "A hub's agent at work.",
    input: z.object({}),
    effects: () => [effectOf(servedModel(assignment.model, services.configuration))],
    timeoutMs: () => longestRunMs,
    async run() {
      const served = servedModel(assignment.model, services.configuration);
      maskKeyOf(served, services.credentials);
      const model = await chatModelOf(served);
      const place = new Workplace(services, hub, { parent: call, caller, workspace, checkout });
      ending = await new DurableLoop(step, hub, place).run(assignment, model, call.signal);
      return ending.status;
    },
  });
  const { call, result } = services.pipeline.start({
    caller,
    tool: tool.name,
    privateTool: { tool },
    arguments: {},
    run: hub.claim,
  });
  const { output } = await result;
  return ending ?? { status: 'failed', answer: `On its worker: ${textOf(output)}` };
}

async function emptyWorkspace({ home, workspaces }: Services, project: string): Promise<Workspace> {
  for (const name of ['workspace', 'artifacts', 'packages']) {
    await rm(home.file('projects', project, name), { recursive: true, force: true });
    home.folder('projects', project, name);
  }
  return workspaces().open(home.file('projects', project, 'workspace'));
}

/** The hub's policy takes the place of this home's. */
function adoptTerms({ policies }: Services, { root }: Workspace, allowed: Set<EffectKind>, terms: Terms): void {
  const compiled = compileRules(
    { rules: terms.rules.map(({ written }) => written) },
    '',
    terms.hubWorkspace,
    terms.hubUserHome,
  );
  const rules = compiled.map((rule, index) => ({ ...rule, label: `the hub's ${terms.rules[index]?.label}` }));
  policies.impose(root, { level: terms.level, projectLevel: terms.projectLevel, rules });
  allowed.clear();
  for (const kind of terms.allowed) allowed.add(kind);
}
