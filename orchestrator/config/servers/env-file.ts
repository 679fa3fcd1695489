import { existsSync } from 'node:fs';
import { ToolError } from '../../../sdk/errors.js';
import { ConfigFile } from '../config-file.js';

/** `NAME=value`, with an optional `export`. A quoted value may span lines; a bare one ends at ` #`. */
const assignment = /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|(.*))/gm;

export function envFileAt(path: string): ConfigFile<Record<string, string>> {
  return new ConfigFile(path, (text) => {
    if (!existsSync(path)) throw new ToolError(`The envFile ${path} does not exist. Create it, or remove "envFile".`);
    return parseEnvFile(text);
  });
}

/** Node's `parseEnv` differs between the releases that we run on, and in some cuts a bare value at any `#`. */
function parseEnvFile(text: string): Record<string, string> {
  const assignments = [...text.replace(/\r\n?/g, '\n').matchAll(assignment)];
  return Object.fromEntries(
    assignments.map(([, name, doubleQuoted, singleQuoted, bare = '']) => [
      name,
      doubleQuoted?.replaceAll('\\n', '\n').replaceAll('\\"', '"') ??
        singleQuoted ??
        bare.replace(/(^|\s)#.*/, '').trim(),
    ]),
  );
}
