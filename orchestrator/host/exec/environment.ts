import { delimiter } from 'node:path';
import type { Environment } from '../../../sdk/exec.js';

/** What programs need to find their way. No credential is among them. */
const minimalName = new RegExp(
  `^(${[
    'PATH|HOME|USER|LOGNAME|SHELL|TMPDIR|TZ|LANG|LC_\\w+|ZDOTDIR|XDG_(CONFIG|CACHE|DATA|STATE)_HOME',
    'PATHEXT|COMSPEC|SYSTEMROOT|SYSTEMDRIVE|WINDIR|TEMP|TMP|USERNAME|USERPROFILE|HOMEDRIVE|HOMEPATH',
    'APPDATA|LOCALAPPDATA|PROGRAMDATA|PROGRAMFILES|PROCESSOR_ARCHITECTURE',
  ].join('|')})$`,
  'i',
);

const credentialName = /key|token|secret|pass(word|phrase)/i;

/** Where Gezel's own credentials can be in its environment. */
export interface OwnSecrets {
  /** Variables that the settings or a tool's needs refer to. */
  readonly names: ReadonlySet<string>;
  readonly values: ReadonlySet<string>;
}

export function minimalVariables(inherit?: RegExp): Environment {
  return variablesWhere((name) => minimalName.test(name) || Boolean(inherit?.test(name)));
}

/** All of this process's environment but Gezel's own credentials. */
export function userVariables({ names, values }: OwnSecrets): Environment {
  const isOwnSecret = (name: string, value: string): boolean =>
    values.has(value) || (credentialName.test(name) && (names.has(name) || /^GEZEL_/i.test(name)));
  return variablesWhere((name, value) => minimalName.test(name) || !isOwnSecret(name, value));
}

/** Windows spells the name in several ways, and a program would see only one of them. */
export function withPath(variables: Environment, folders: readonly string[]): Environment {
  const others = Object.entries(variables).filter(([name]) => name.toUpperCase() !== 'PATH');
  return { ...Object.fromEntries(others), PATH: folders.join(delimiter) };
}

function variablesWhere(isPassed: (name: string, value: string) => boolean): Environment {
  const variables: Record<string, string> = {};
  for (const [name, value] of Object.entries(process.env))
    if (value !== undefined && isPassed(name, value)) variables[name] = value;
  return variables;
}
