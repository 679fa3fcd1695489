import type { Node } from 'web-tree-sitter';
import type { SymbolKind } from '../../symbols/definition.js';

/** What a node defines. */
export interface Found {
  readonly kind: SymbolKind;
  readonly name: Node;
  /** The node whose parameters and body count, where that is not the node itself. */
  readonly value?: Node;
  /** The type that it belongs to, where it is written outside that type. */
  readonly owner?: string;
  readonly isDeclaration?: boolean;
  /** Where it starts, if before the node, as with a decorator. */
  readonly start?: Node;
}

export interface Surroundings {
  /** The kind of the nearest definition around the node. */
  readonly kind?: SymbolKind;
  readonly text: string;
}

export type Rule = (node: Node, around: Surroundings) => Found | Found[] | undefined;

/** By node type. */
export type Rules = Readonly<Record<string, Rule>>;

const typeKinds: ReadonlySet<SymbolKind | undefined> = new Set([
  'class',
  'struct',
  'interface',
  'trait',
  'enum',
  'impl',
]);
const callableKinds: ReadonlySet<SymbolKind | undefined> = new Set(['function', 'method', 'constructor']);

export function isType(kind: SymbolKind | undefined): boolean {
  return typeKinds.has(kind);
}

export function isCallable(kind: SymbolKind | undefined): boolean {
  return callableKinds.has(kind);
}

export function named(kind: SymbolKind, field = 'name'): (node: Node) => Found | undefined {
  return (node) => {
    const name = node.childForFieldName(field);
    return name ? { kind, name } : undefined;
  };
}

/** A function, or in a type a method. Without a body it is a declaration. */
export function callable(node: Node, around: Surroundings): Found | undefined {
  const found = named(isType(around.kind) ? 'method' : 'function')(node);
  return found && { ...found, isDeclaration: node.childForFieldName('body') === null };
}

/** For variables, of which those in functions are not worth listing. */
export function outsideFunctions(rule: Rule): Rule {
  return (node, around) => (isCallable(around.kind) ? undefined : rule(node, around));
}

/** The outermost of the decorators or attributes that stand before a node as its siblings. */
export function firstOfPreceding(node: Node, type: string): Node {
  let first = node;
  for (let before = node.previousNamedSibling; before?.type === type; before = before.previousNamedSibling)
    first = before;
  return first;
}

/** `Stack` for `*Stack[T]`, `&'a mut store::Stack<T>` and their like. */
export function bareTypeName(written: string): string {
  return written.replace(/[<[].*/s, '').match(/[\p{L}\p{N}_]+(?=\W*$)/u)?.[0] ?? written;
}
