import type { Node } from 'web-tree-sitter';
import { callable, type Found, firstOfPreceding, isType, named, type Rules, type Surroundings } from './rule.js';

const functionTypes = new Set(['arrow_function', 'function_expression', 'generator_function']);

/** Looking at the text first spares most of these very common nodes a trip into the tree. */
const givesFunction = /[^=:\n]{1,120}[=:]\s*(?:async\b|function\b|class\b|[(<]|[\w$]+\s*=>|[\w$.]+\s*=[^=])/y;
/** The start of a line, up to the name of a top-level variable. */
const topLevelStart = /^(?:export )?(?:declare )?(const|let|var) +$/;
const longestStart = 24;
const loadsModule = /^(\w+\(|await )?(require|import)\(/;

export const javascriptRules: Rules = {
  function_declaration: named('function'),
  generator_function_declaration: named('function'),
  function_signature: callable,
  class_declaration: decoratedClass,
  abstract_class_declaration: decoratedClass,
  interface_declaration: named('interface'),
  type_alias_declaration: named('type'),
  enum_declaration: named('enum'),
  internal_module: named('module'),
  module: named('module'),
  method_definition: method,
  method_signature: (node, around) =>
    isType(around.kind) || around.kind === 'type' ? callableMember(node) : undefined,
  abstract_method_signature: callableMember,
  public_field_definition: (node) => field(node, 'name'),
  field_definition: (node) => field(node, 'property'),
  variable_declarator: variable,
  assignment_expression: assignment,
  pair(node, { text }) {
    const name = mayGiveFunction(node, text) && node.childForFieldName('key');
    return name ? boundTo(name, node.childForFieldName('value'), 'method') : undefined;
  },
  export_statement(node, { text }) {
    const name = text.startsWith('export default', node.startIndex) && node.child(1);
    return name ? boundTo(name, node.childForFieldName('value'), 'function') : undefined;
  },
};

function mayGiveFunction(node: Node, text: string): boolean {
  givesFunction.lastIndex = node.startIndex;
  return givesFunction.test(text);
}

/** A name that is given a function or a class as its value. */
function boundTo(name: Node, value: Node | null, kind: 'function' | 'method'): Found | undefined {
  const type = value?.type ?? '';
  if (!value || name.type === 'computed_property_name') return undefined;
  if (type === 'class') return { kind: 'class', name, value };
  return functionTypes.has(type) ? { kind, name, value } : undefined;
}

function decoratedClass(node: Node, { text }: Surroundings): Found | undefined {
  const found = named('class')(node);
  const followsDecorator = /^\s*(@|\}\)).*\s*export (default )?$/m.test(
    text.slice(Math.max(0, node.startIndex - 200), node.startIndex),
  );
  const parent = followsDecorator ? node.parent : null;
  return found && parent?.type === 'export_statement' ? { ...found, start: parent } : found;
}

function method(node: Node, { text }: Surroundings): Found | undefined {
  const name = node.childForFieldName('name');
  if (!name) return undefined;
  const before = text.slice(Math.max(0, node.startIndex - 80), node.startIndex);
  const start = /(\)|@[\w.]+)\s*$/.test(before) ? firstOfPreceding(node, 'decorator') : undefined;
  const isConstructor = text.slice(name.startIndex, name.endIndex) === 'constructor';
  return { kind: isConstructor ? 'constructor' : 'method', name, start };
}

function callableMember(node: Node): Found | undefined {
  const name = node.childForFieldName('name');
  return name ? { kind: 'method', name, isDeclaration: true } : undefined;
}

function field(node: Node, nameField: string): Found | undefined {
  const name = node.childForFieldName(nameField);
  return name ? (boundTo(name, node.childForFieldName('value'), 'method') ?? { kind: 'property', name }) : undefined;
}

function variable(node: Node, around: Surroundings): Found | Found[] | undefined {
  const { text } = around;
  const keyword = topLevelKeyword(node, around);
  if (!keyword && !mayGiveFunction(node, text)) return undefined;
  const name = node.childForFieldName('name');
  if (!name) return undefined;
  const value = node.childForFieldName('value');
  const bound = name.type === 'identifier' ? boundTo(name, value, 'function') : undefined;
  if (bound || !keyword) return bound;
  if (value && loadsModule.test(text.slice(value.startIndex, value.startIndex + 40))) return undefined;
  return boundNames(name).map((each) => ({ kind: keyword === 'const' ? 'constant' : 'variable', name: each }));
}

/** `const`, `let` or `var`, for a variable outside every block. */
function topLevelKeyword(node: Node, { kind, text }: Surroundings): string | undefined {
  if (kind !== undefined && kind !== 'module') return undefined;
  const followsComma = /,\s*$/.test(text.slice(Math.max(0, node.startIndex - longestStart), node.startIndex));
  const { startIndex, startPosition } = (followsComma && node.parent?.firstNamedChild) || node;
  const lineStart =
    startPosition.column <= longestStart ? text.slice(startIndex - startPosition.column, startIndex) : '';
  return (kind === 'module' ? lineStart.trimStart() : lineStart).match(topLevelStart)?.[1];
}

/** Of `{ a, b: [c], d = 1 }`: a, c and d. */
function boundNames(pattern: Node): Node[] {
  if (pattern.type === 'identifier' || pattern.type === 'shorthand_property_identifier_pattern') return [pattern];
  const target = pattern.childForFieldName('value') ?? pattern.childForFieldName('left');
  return (target ? [target] : pattern.namedChildren).flatMap(boundNames);
}

/** Such as `exports.parse = function` and `Cart.prototype.add = function`. */
function assignment(node: Node, { text }: Surroundings): Found | undefined {
  const target = mayGiveFunction(node, text) && node.childForFieldName('left');
  const property = target && target.type === 'member_expression' && target.childForFieldName('property');
  if (!target || !property) return undefined;
  const value = node.childForFieldName('right');
  const object = text.slice(target.startIndex, property.startIndex - 1);
  if (object === 'module') return boundTo(value?.childForFieldName('name') ?? property, value, 'function');
  if (/^(module\.)?exports$/.test(object)) return boundTo(property, value, 'function');
  const found = boundTo(property, value, 'method');
  return found && object !== 'this' ? { ...found, owner: object.replace(/\.prototype$/, '') } : found;
}
