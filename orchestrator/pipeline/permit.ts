import { type Decision, type Judge, strictest } from '../../policy/judge.js';
import { covers } from '../../policy/wall.js';
import { describeEffect, type Effect, type EffectKind } from '../../sdk/effects.js';
import { ToolError } from '../../sdk/errors.js';

/** Something that the user has to agree to. */
export interface Question {
  /** Missing where a rule asks about a tool that has no effects. */
  readonly effect?: Effect;
  readonly decision: Decision;
}

/**
 * What one call may do. While the call is planned, whatever needs consent is collected as questions. Once it is
 * sealed, those count as answered and anything new is refused.
 */
export class Permit {
  readonly questions: Question[] = [];
  /** Why each declared effect is allowed, or is not. */
  readonly grounds: string[] = [];
  private readonly declared: Effect[] = [];
  private sealed = false;

  constructor(private readonly judge: Judge) {}

  /** `realPath` is the effect's path with links resolved. Both spellings answer to the rules. */
  declare(effect: Effect, realPath = effect.path): void {
    this.declared.push(effect);
    const decision = this.decide(effect, realPath);
    this.grounds.push(...decision.reasons);
    if (decision.verdict !== 'deny' || !effect.optional) this.settle(effect, decision);
  }

  declareNothing(): void {
    const decision = this.judge.decideBareCall();
    this.grounds.push(...decision.reasons);
    this.settle(undefined, decision);
  }

  /** Throws unless the tool declared this and the policy, or the user, allows it. */
  use(effect: Effect, realPath = effect.path): void {
    if (!this.declared.some((declared) => includes(declared, effect))) throw undeclared(effect);
    this.settle(effect, this.decide(effect, realPath));
  }

  /** A command cannot be rehearsed, so it runs only after consent, and only if exactly it was declared. */
  useCommand(effect: Effect): void {
    if (!this.sealed) throw new Error('A command cannot run while its call is being planned.');
    const declared = this.declared.find(
      ({ kind, subject, folder }) => kind === 'exec' && subject === effect.subject && folder === effect.folder,
    );
    if (!declared) throw undeclared(effect);
    this.settle(declared, this.judge.decide(declared));
  }

  useMove(from: string, to: string): void {
    this.settle({ kind: 'write', path: from }, this.judge.decideMove(from, to));
  }

  /** Whether something that the call merely comes across may be shown. It never asks. */
  allows(effect: Effect, realPath = effect.path): boolean {
    const decision = this.decide(effect, realPath);
    return decision.verdict === 'allow' || (decision.verdict === 'ask' && this.isAsked(effect, decision));
  }

  get kinds(): EffectKind[] {
    return this.declared.map(({ kind }) => kind);
  }

  get isLimited(): boolean {
    return this.judge.isLimited;
  }

  seal(): void {
    this.sealed = true;
  }

  private decide(effect: Effect, realPath: string | undefined): Decision {
    const decision = this.judge.decide(effect);
    return realPath === effect.path
      ? decision
      : strictest([this.judge.decide({ ...effect, path: realPath }), decision]);
  }

  private settle(effect: Effect | undefined, decision: Decision): void {
    if (decision.verdict === 'allow' || (decision.verdict === 'ask' && this.isAsked(effect, decision))) return;
    const what = effect ? describeEffect(effect) : 'this tool';
    const why = decision.reasons.join('; ');
    if (decision.verdict === 'deny')
      throw new ToolError(`Denied by policy (${what}): ${why}. Only the user can change this.`, 'denied');
    if (this.sealed)
      throw new ToolError(
        `Stopped before ${what}, which the user has not approved: ${why}. Call again to ask.`,
        'denied',
      );
    this.questions.push({ effect, decision });
  }

  private isAsked(effect: Effect | undefined, decision: Decision): boolean {
    const wider = this.questions.filter(
      (question) => !question.effect || (effect && includes(question.effect, effect)),
    );
    return decision.reasons.every((reason) => wider.some((question) => question.decision.reasons.includes(reason)));
  }
}

function undeclared(effect: Effect): ToolError {
  return new ToolError(`Refused to ${describeEffect(effect)}: the tool did not declare that effect.`, 'denied');
}

/** Changing something includes reading it, and a folder includes what is in it. */
function includes(wide: Effect, narrow: Effect): boolean {
  const readsWhatItChanges = narrow.kind === 'read' && wide.kind === (narrow.path === undefined ? 'state' : 'write');
  if (wide.kind !== narrow.kind && !readsWhatItChanges) return false;
  if (wide.namesOnly && !narrow.namesOnly) return false;
  if (narrow.path !== undefined) return wide.path !== undefined && covers(wide.path, narrow.path);
  return (
    (wide.subject === undefined || wide.subject === narrow.subject) &&
    (wide.host === undefined || wide.host === narrow.host)
  );
}
