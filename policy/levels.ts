import type { Effect, EffectKind } from '../sdk/effects.js';

/** Strictest first. */
export const levels = ['lockdown', 'standard', 'free'] as const;
export type Level = (typeof levels)[number];

/** `ask` can be answered for good with a grant; `ask-each-time` cannot. */
export type LevelVerdict = 'allow' | 'ask' | 'ask-each-time' | 'deny';

const table: Record<EffectKind, Record<Level, LevelVerdict | 'trusted-only'>> = {
  read: { lockdown: 'allow', standard: 'allow', free: 'allow' },
  state: { lockdown: 'allow', standard: 'allow', free: 'allow' },
  write: { lockdown: 'ask-each-time', standard: 'ask', free: 'allow' },
  script: { lockdown: 'trusted-only', standard: 'allow', free: 'allow' },
  model: { lockdown: 'trusted-only', standard: 'allow', free: 'allow' },
  network: { lockdown: 'deny', standard: 'ask', free: 'allow' },
  exec: { lockdown: 'deny', standard: 'ask', free: 'ask' },
  send: { lockdown: 'deny', standard: 'ask-each-time', free: 'ask-each-time' },
  'third-party': { lockdown: 'deny', standard: 'ask', free: 'allow' },
};

export function levelVerdict(level: Level, effect: Effect): LevelVerdict {
  const verdict = table[effect.kind][level];
  if (verdict !== 'trusted-only') return verdict;
  return effect.trusted ? 'allow' : 'deny';
}

export function isStricter(level: Level, than: Level): boolean {
  return levels.indexOf(level) < levels.indexOf(than);
}
