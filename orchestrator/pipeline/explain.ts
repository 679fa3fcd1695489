import { strictest } from '../../policy/judge.js';
import type { Verdict } from '../../policy/rules.js';
import { describeEffect, type Effect } from '../../sdk/effects.js';
import { codeOf, messageOf } from '../../sdk/errors.js';
import { type AdmittedCall, admit, judgeFor } from './admission.js';
import { Call, type CallRequest } from './call.js';
import { roleNamesOfCaller } from './caller.js';
import { planCall } from './planning.js';
import type { Services } from './services.js';

export interface Explanation {
  readonly tool: string;
  readonly verdict: Verdict;
  /** The rule, level or grant behind the verdict. */
  readonly reason: string;
  readonly effects: readonly string[];
  /** Why the call would fail, whatever the verdict. */
  readonly note?: string;
}

/** Takes a call as far as the plan. Nothing is changed, asked or recorded. */
export async function explainCall(services: Services, request: CallRequest): Promise<Explanation> {
  const call = new Call(request);
  let admitted: AdmittedCall | undefined;
  let planned: readonly Effect[] = [];
  let note: string | undefined;
  try {
    admitted = await admit(services, call);
    planned = (await planCall(services, admitted)).effects ?? [];
  } catch (error) {
    const effects = admitted?.effects.map(describeEffect) ?? [];
    if (codeOf(error) === 'denied') return { tool: call.tool, verdict: 'deny', reason: messageOf(error), effects };
    if (!admitted && request.arguments === undefined && codeOf(error) === 'invalid' && services.catalog.find(call.tool))
      return explainKinds(services, call);
    if (!admitted) throw error;
    note = messageOf(error);
  }
  const { questions, grounds } = admitted.permit;
  const reasons = questions.length > 0 ? questions.flatMap(({ decision }) => decision.reasons) : grounds;
  return {
    tool: call.tool,
    verdict: questions.length > 0 ? 'ask' : 'allow',
    reason: [...new Set(reasons)].join('; '),
    effects: [...admitted.effects, ...planned].map(describeEffect),
    note,
  };
}

/** Without arguments there are no targets to judge, only the kinds of effect that the tool can have. */
function explainKinds(services: Services, { tool, request: { caller } }: Call): Explanation {
  const { name, aliases, effects } = services.catalog.resolve(tool, caller, services.settings.current());
  const workspace = services.workspaces().open(caller.folder);
  const actor = { toolNames: [name, ...aliases], roleNames: roleNamesOfCaller(caller) };
  const judge = judgeFor(services, caller, workspace, services.policies.current(workspace.root), actor);
  const { verdict, reasons } = strictest([...effects.map((kind) => judge.decide({ kind })), judge.decideBareCall()]);
  return {
    tool: name,
    verdict,
    reason: reasons.join('; '),
    effects,
    note: 'Give the arguments to see what rules about paths and hosts add.',
  };
}
