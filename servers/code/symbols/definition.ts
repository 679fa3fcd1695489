/** In the order in which definitions of one name are listed. */
export const symbolKinds = [
  'class',
  'struct',
  'interface',
  'trait',
  'enum',
  'type',
  'function',
  'method',
  'macro',
  'module',
  'constant',
  'variable',
  'property',
  'constructor',
  'impl',
  'heading',
] as const;

export type SymbolKind = (typeof symbolKinds)[number];

export interface Definition {
  readonly name: string;
  readonly kind: SymbolKind;
  /** The definitions around it, joined with dots, or empty. */
  readonly container: string;
  /** What follows the name in its head, such as its parameters. */
  readonly signature: string;
  readonly lineStart: number;
  readonly lineEnd: number;
  /** Where the name itself stands. The column counts UTF-16 units from 1. */
  readonly nameLine: number;
  readonly nameColumn: number;
  readonly depth: number;
  readonly standing: Standing;
}

/** A `declaration` has its body elsewhere, and a `local` definition lies inside a function. */
export type Standing = 'definition' | 'declaration' | 'local';

export interface LocatedDefinition extends Definition {
  readonly path: string;
}

export interface Outline {
  /** In the order of the file. */
  readonly definitions: readonly Definition[];
  /** The line of the first syntax error. */
  readonly errorLine?: number;
}

export function qualifiedName({ container, name, kind }: Pick<Definition, 'container' | 'name' | 'kind'>): string {
  return container === '' || kind === 'heading' ? name : `${container}.${name}`;
}

/** Such as `src/cart.ts:10-24 method Cart.add(item: Item): void`. */
export function describeDefinition(definition: Omit<LocatedDefinition, 'nameLine' | 'nameColumn' | 'depth'>): string {
  const { path, lineStart, lineEnd, kind, signature, standing } = definition;
  const remark = standing === 'declaration' ? ' [declaration]' : '';
  return `${path}:${lineStart}-${lineEnd} ${kind} ${qualifiedName(definition)}${signature}${remark}`;
}
