/** `NAME=value`, with an optional `export`. A quoted value may span lines; a bare one ends at ` #`. */
const assignment = /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|(.*))/gm;

/** Node's `parseEnv` differs between the releases that we run on, and in some cuts a bare value at any `#`. */
export function parseEnvFile(text: string): Record<string, string> {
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
