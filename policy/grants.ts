import type { Effect, EffectKind } from '../sdk/effects.js';

/** What "always" covers within one project. */
export interface GrantScope {
  readonly effect: EffectKind;
  /** A host, a command, a tool, a key file's path, or `*` for the whole project. */
  readonly target: string;
}

export function grantScopeOf(effect: Effect): GrantScope {
  if (effect.kind === 'exec') return { effect: 'exec', target: commandTarget(effect) };
  const target = effect.kind === 'write' ? '*' : (effect.path ?? effect.subject ?? effect.host ?? '*');
  return { effect: effect.kind, target };
}

export function describeGrant({ effect, target }: GrantScope): string {
  return target === '*' ? `${effect} anywhere in the project` : `${effect} ${target}`;
}

/** The command is quoted, so that none can spell out another's folder or fingerprint. */
function commandTarget({ subject = '', folder, fingerprint }: Effect): string {
  const where = folder === undefined ? '' : ` in ${JSON.stringify(folder)}`;
  const inputs = fingerprint === undefined ? '' : ` while its files are unchanged (${fingerprint})`;
  return `${JSON.stringify(subject)}${where}${inputs}`;
}
