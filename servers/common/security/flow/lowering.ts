import type { Node } from 'web-tree-sitter';
import { type Code, nothing, steps } from './code.js';

export type Lowerings = Readonly<Record<string, (node: Node) => Code>>;

export function lineOf(node: Node): number {
  return node.startPosition.row + 1;
}

export function childrenOf(node: Node | null): Node[] {
  return node?.namedChildren.filter((child) => child.type !== 'comment') ?? [];
}

export function textOfField(node: Node, field: string): string | undefined {
  return node.childForFieldName(field)?.text;
}

/** A kind of node that the table does not name, a syntax error included, is searched for those that it does. */
export function lowerWith(table: Lowerings, node: Node | null | undefined): Code {
  if (!node) return nothing;
  return table[node.type]?.(node) ?? steps(childrenOf(node).map((child) => lowerWith(table, child)));
}

export function lowerName(node: Node): Code {
  return { kind: 'name', name: node.text, line: lineOf(node) };
}

export function lowerConstant(node: Node): Code {
  return { kind: 'literal', text: node.text.toLowerCase(), isString: false };
}

/** One entry for each of `types`. */
export function each(types: string, lowering: (node: Node) => Code): Lowerings {
  return Object.fromEntries(types.split(' ').map((type) => [type, lowering]));
}
