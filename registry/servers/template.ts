/** `${NAME}`, `${env:NAME}`, `${secret:NAME}`, a client's own name such as `${workspaceFolder}`, or a prompt. */
export interface Reference {
  readonly kind: 'env' | 'secret' | 'place' | 'prompt';
  readonly name: string;
  /** What follows `:-`. It applies where the value is unset or empty. */
  readonly fallback?: Template;
  /** As written. */
  readonly text: string;
}

export type Template = readonly (string | Reference)[];

export const placeNames = [
  'workspaceFolder',
  'workspaceRoot',
  'workspaceFolderBasename',
  'userHome',
  'pathSeparator',
  '/',
] as const;
export type PlaceName = (typeof placeNames)[number];

const deepestFallback = 4;

const referenceBody =
  /^(?:(env|localEnv|secret|input|command|config|workspaceFolder):(?!-)([^}]+?)|([A-Za-z_]\w*|\/))(?::-(.*))?$/s;

/** Anything else that starts with `${`, such as a shell's `${X%/}`, is plain text. */
export function parseTemplate(text: string, depth = 0): Template {
  const parts: (string | Reference)[] = [];
  let literalStart = 0;
  for (let start = text.indexOf('${'); start !== -1 && depth <= deepestFallback; ) {
    const end = closingBrace(text, start + 2);
    if (end === undefined) break;
    const reference = toReference(text.slice(start, end + 1), depth);
    if (reference) {
      parts.push(text.slice(literalStart, start), reference);
      literalStart = end + 1;
    }
    start = text.indexOf('${', end);
  }
  return [...parts, text.slice(literalStart)].filter((part) => part !== '');
}

/** A value that is filled in is never searched for further references. */
export function fillTemplate(
  template: Template,
  lookUp: (reference: Reference) => string | undefined,
  ifUnset: (reference: Reference) => string,
): string {
  const fill = (part: string | Reference): string => {
    if (typeof part === 'string') return part;
    const value = lookUp(part);
    if (!value && part.fallback) return part.fallback.map(fill).join('');
    return value ?? ifUnset(part);
  };
  return template.map(fill).join('');
}

export function referencesIn(template: Template): Reference[] {
  return template.flatMap((part) => (typeof part === 'string' ? [] : [part, ...referencesIn(part.fallback ?? [])]));
}

export function writeReference(kind: 'env' | 'secret', name: string, fallback?: string): string {
  return `\${${kind}:${name}${fallback === undefined ? '' : `:-${fallback}`}}`;
}

function toReference(text: string, depth: number): Reference | undefined {
  const match = text.slice(2, -1).match(referenceBody);
  if (!match) return undefined;
  const [, prefix, prefixed = '', bare = '', fallbackText] = match;
  const fallback = fallbackText === undefined ? undefined : parseTemplate(fallbackText, depth + 1);
  const reference = (kind: Reference['kind'], name: string): Reference => ({ kind, name, fallback, text });
  if (prefix === undefined) return reference(placeNames.some((name) => name === bare) ? 'place' : 'env', bare);
  if (prefix === 'workspaceFolder') return reference('place', prefix);
  if (prefix === 'secret') return reference('secret', prefixed);
  return reference(prefix === 'env' || prefix === 'localEnv' ? 'env' : 'prompt', prefixed);
}

function closingBrace(text: string, from: number): number | undefined {
  let open = 1;
  for (let at = from; at < text.length; at++) {
    if (text[at] === '{') open++;
    if (text[at] === '}' && --open === 0) return at;
  }
  return undefined;
}
