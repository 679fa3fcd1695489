import type { Effect, EffectKind } from '../sdk/effects.js';
import { plainCommands, startsWithWords } from './command-lines.js';
import { type GrantScope, grantScopeOf } from './grants.js';
import { type Level, levelVerdict } from './levels.js';
import { foldPath } from './path-patterns.js';
import type { Actor, Policy, Rule, Verdict } from './rules.js';
import { canRunCode, isKeyFile } from './sensitive-files.js';

export interface Decision {
  readonly verdict: Verdict;
  /** Why. An `ask` lists every ground, and consent has to cover each of them. */
  readonly reasons: readonly string[];
  /** The grant that would settle an `ask`, if one can. */
  readonly grant?: GrantScope;
}

/** What the user has said yes to beforehand. */
export interface Permissions {
  /** From `--allow`. */
  readonly allowed: ReadonlySet<EffectKind>;
  isGranted(scope: GrantScope): boolean;
}

type Ruling = Rule & { readonly verdict: Verdict };

/** Decides the effects of one call. Paths are relative to the workspace, with forward slashes. */
export class Judge {
  /** A `limit` rule makes the call count as an outbound message. */
  readonly isLimited: boolean;
  private readonly rulesForRole: readonly Ruling[];
  private readonly rules: readonly Ruling[];

  constructor(
    private readonly policy: Policy,
    actor: Actor,
    private readonly permissions: Permissions,
  ) {
    const applying = policy.rules.filter((rule) => rule.appliesToRole(actor));
    this.isLimited = applying.some((rule) => rule.verdict === 'limit' && rule.appliesToTool(actor));
    this.rulesForRole = applying.filter((rule): rule is Ruling => rule.verdict !== 'limit');
    this.rules = this.rulesForRole.filter((rule) => rule.appliesToTool(actor));
  }

  decide(effect: Effect): Decision {
    const folded = effect.path === undefined ? undefined : foldPath(effect.path);
    const matching = this.rules.filter((rule) => rule.appliesToEffect(effect, folded));
    const allowRules = matching.filter((rule) => rule.verdict === 'allow');
    const { level, projectLevel, visitor } = this.policy;

    const decisions = [byAllowRules(allowRules, effect) ?? this.byLevel(level, effect)];
    for (const rule of matching) if (rule.verdict !== 'allow') decisions.push(byRule(rule));
    if (projectLevel) decisions.push(this.byLevel(projectLevel, effect));
    if (folded !== undefined && effect.kind === 'write' && canRunCode(folded)) {
      decisions.push({ verdict: 'ask', reasons: ['this file can make another program run code'] });
    }
    const readsKeyFile = folded !== undefined && effect.kind === 'read' && !effect.namesOnly && isKeyFile(folded);
    if (readsKeyFile && !allowRules.some((rule) => rule.coversPath)) {
      decisions.push(this.askUnlessPermitted(effect, 'this file usually holds keys', level !== 'lockdown'));
    }
    if (effect.kind === 'read' && effect.subject === 'clipboard' && allowRules.length === 0) {
      decisions.push(this.askUnlessPermitted(effect, 'the clipboard can hold passwords', level !== 'lockdown'));
    }
    if (effect.confirm !== undefined) decisions.push({ verdict: 'ask', reasons: [effect.confirm] });
    if (visitor !== undefined && folded !== undefined) decisions.push(this.askOfVisitor(visitor));
    return strictest(decisions);
  }

  /** For a call with no effects, which only rules about tools and roles can restrict. */
  decideBareCall(): Decision {
    const matching = this.rules.filter((rule) => rule.appliesToEffect(undefined, undefined));
    return strictest([{ verdict: 'allow', reasons: ['the call has no effects'] }, ...matching.map(byRule)]);
  }

  /** A file that leaves a rule's path answers to that rule, whichever tool or effect the rule names. */
  decideMove(from: string, to: string): Decision {
    const [source, destination] = [foldPath(from), foldPath(to)];
    const escaped = this.rulesForRole.filter((rule) => rule.coversPath?.(source) && !rule.coversPath(destination));
    return strictest([{ verdict: 'allow', reasons: ['the move leaves no rule behind'] }, ...escaped.map(byRule)]);
  }

  private byLevel(level: Level, effect: Effect): Decision {
    const verdict = levelVerdict(level, effect);
    if (verdict === 'allow') return { verdict, reasons: [`the ${level} level allows ${effect.kind}`] };
    if (verdict === 'deny') return { verdict, reasons: [`the ${level} level denies ${effect.kind}`] };
    return this.askUnlessPermitted(effect, `the ${level} level asks before ${effect.kind}`, verdict === 'ask');
  }

  /** `--allow` was given for the caller's own folder, so it does not answer this. */
  private askOfVisitor(visitor: string): Decision {
    const grant: GrantScope = { effect: 'read', target: `by callers from the project ${visitor}` };
    const reasons = [`the caller works in the project ${visitor}, and this file is in another folder`];
    if (this.policy.level === 'lockdown') return { verdict: 'ask', reasons };
    return this.permissions.isGranted(grant)
      ? { verdict: 'allow', reasons: ['the user granted it'] }
      : { verdict: 'ask', reasons, grant };
  }

  private askUnlessPermitted(effect: Effect, reason: string, grantable: boolean): Decision {
    if (this.permissions.allowed.has(effect.kind)) return { verdict: 'allow', reasons: [`--allow ${effect.kind}`] };
    if (!grantable) return { verdict: 'ask', reasons: [reason] };
    const grant = grantScopeOf(effect);
    if (this.permissions.isGranted(grant)) return { verdict: 'allow', reasons: ['the user granted it'] };
    return { verdict: 'ask', reasons: [reason], grant };
  }
}

/** Deny beats ask beats allow. Several asks can be granted only if each of them can. */
export function strictest(decisions: readonly Decision[]): Decision {
  const denial = decisions.find(({ verdict }) => verdict === 'deny');
  if (denial) return denial;
  const asks = decisions.filter(({ verdict }) => verdict === 'ask');
  if (asks.length === 0) return decisions[0] ?? { verdict: 'deny', reasons: ['nothing allows it'] };
  return {
    verdict: 'ask',
    reasons: [...new Set(asks.flatMap(({ reasons }) => reasons))],
    grant: asks.every(({ grant }) => grant) ? asks[0]?.grant : undefined,
  };
}

function byRule(rule: Ruling): Decision {
  return { verdict: rule.verdict, reasons: [rule.label] };
}

/** Rules about commands allow a line only if each command in it starts as one of them says. */
function byAllowRules(rules: readonly Ruling[], { subject = '' }: Effect): Decision | undefined {
  if (rules.length === 0) return undefined;
  const general = rules.find(({ commandPrefix }) => !commandPrefix);
  if (general) return byRule(general);
  const labels = plainCommands(subject)?.map(
    (words) => rules.find(({ commandPrefix }) => commandPrefix && startsWithWords(words, commandPrefix))?.label,
  );
  return labels?.every((label) => label !== undefined)
    ? { verdict: 'allow', reasons: [...new Set(labels)] }
    : undefined;
}
