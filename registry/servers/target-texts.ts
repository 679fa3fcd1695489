import type { Target } from './entry.js';

/** Where a text stands in an entry. `name` is the variable's or header's name, or the argument before it. */
export interface Slot {
  readonly field: 'command' | 'args' | 'env' | 'envFile' | 'cwd' | 'url' | 'headers' | 'oauth';
  readonly name: string;
}

/** A copy with each text that may hold variables changed. */
export function mapTexts(target: Target, change: (text: string, slot: Slot) => string): Target {
  const optional = (field: Slot['field'], text: string | undefined, name: string = field): string | undefined =>
    text && change(text, { field, name });
  const each = (field: Slot['field'], values: Readonly<Record<string, string>>): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([name, text]) => [name, change(text, { field, name })]));

  if (target.type === 'stdio') {
    return {
      type: 'stdio',
      command: change(target.command, { field: 'command', name: 'command' }),
      args: target.args.map((text, index) => change(text, { field: 'args', name: target.args[index - 1] ?? '' })),
      env: each('env', target.env),
      envFile: optional('envFile', target.envFile),
      cwd: optional('cwd', target.cwd),
    };
  }
  const { oauth } = target;
  return {
    type: target.type,
    url: change(target.url, { field: 'url', name: 'url' }),
    headers: each('headers', target.headers),
    oauth: oauth && {
      ...oauth,
      clientId: optional('oauth', oauth.clientId, 'clientId'),
      clientSecret: optional('oauth', oauth.clientSecret, 'clientSecret'),
    },
  };
}

export function summaryOf(target: Target): string {
  if (target.type !== 'stdio') return target.url;
  return [target.command, ...target.args]
    .map((word) => (/^[^\s"']+$/.test(word) ? word : JSON.stringify(word)))
    .join(' ');
}
