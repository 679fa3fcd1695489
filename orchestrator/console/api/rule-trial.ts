import { type Judge, strictest } from '../../../policy/judge.js';
import { compileRules, type Policy, type Verdict } from '../../../policy/rules.js';
import { defaultRole, roleNamesOf } from '../../../registry/roles.js';
import type { HistoryEvent } from '../../../sdk/context.js';
import type { Effect } from '../../../sdk/effects.js';
import { crewOf } from '../../agent/briefing.js';
import { realUserHome } from '../../config/home.js';
import type { Workspace } from '../../host/workspaces.js';
import { judgeFor } from '../../pipeline/admission.js';
import { workspaceOfProject } from '../../pipeline/projects.js';
import { callKinds } from '../../store/audit/records.js';
import type { Desk } from '../desk.js';
import type { Rule, Trial, TrialChange } from '../replies.js';
import { firstOf } from './first-of.js';
import { type PastCall, reconstructCall } from './past-call.js';

const maxTried = 2000;
const maxExamples = 50;

interface Setting {
  readonly workspace: Workspace;
  readonly without: Policy;
  readonly withRule: Policy;
}

/** Judges the newest calls of all projects twice: by today's policy, and by that with the rule. Nothing is run. */
export async function tryRule(desk: Desk, rule: Rule): Promise<Trial> {
  const { services } = desk;
  const { audit, projects, tokens } = services.store();
  const settings = new Map(projects.list().map(({ id }) => [id, settingIn(desk, id, rule)]));
  const roles = new Map([
    ...crewOf(services)
      .list()
      .map(({ id, role }) => [id, role] as const),
    ...tokens.list().map(({ name, role }) => [name, role] as const),
  ]);
  const caller = { ...desk.caller, allowed: new Set<never>() };

  const changes: TrialChange[] = [];
  let tried = 0;
  for (const event of firstOf(audit.events({ kinds: callKinds }), maxTried)) {
    const setting = settings.get(event.project ?? '');
    const call = setting && (await reconstructCall(desk, setting.workspace, event));
    if (!setting || !call) continue;
    const actor = { ...call.names, roleNames: roleNamesOf(roles.get(event.caller) ?? defaultRole) };
    const judgeBy = (policy: Policy): Judge => judgeFor(services, caller, setting.workspace, policy, actor);
    const change = compare(event, call, judgeBy(setting.without), judgeBy(setting.withRule));
    if (change) changes.push(change);
    tried++;
  }
  return { tried, changed: changes.length, examples: changes.slice(0, maxExamples) };
}

/** Nothing for a project whose folder is gone. */
function settingIn({ services, caller }: Desk, project: string, rule: Rule): Setting | undefined {
  let workspace: Workspace;
  try {
    workspace = workspaceOfProject(services, caller, project);
  } catch {
    return undefined;
  }
  const without = services.policies.current(workspace.root);
  const added = compileRules({ rules: [rule] }, 'the trial', workspace.root, realUserHome());
  return { workspace, without, withRule: { ...without, rules: [...without.rules, ...added] } };
}

function compare(event: HistoryEvent, { effects }: PastCall, without: Judge, withRule: Judge): TrialChange | undefined {
  const required = effects.filter(({ optional }) => !optional);
  for (const judged of [required, ...effects.filter(({ optional }) => optional).map((effect) => [effect])]) {
    const [before, after] = [verdictOf(without, judged), verdictOf(withRule, judged)];
    if (before !== after) return { event, before, after, isPartial: judged !== required };
    if (before === 'deny' && judged === required) return undefined;
  }
  return undefined;
}

function verdictOf(judge: Judge, effects: readonly Effect[]): Verdict {
  return strictest(effects.length > 0 ? effects.map((effect) => judge.decide(effect)) : [judge.decideBareCall()])
    .verdict;
}
