import type { Node } from 'web-tree-sitter';
import { type Code, type Field, memberOf, nothing, type Parameter, perhaps, steps, stringLiteral } from './code.js';
import {
  childrenOf,
  each,
  type Lowerings,
  lineOf,
  lowerConstant,
  lowerName,
  lowerWith,
  textOfField,
} from './lowering.js';

/** Takes JavaScript, TypeScript and JSX. */
export function lowerJavaScript(node: Node | null | undefined): Code {
  return lowerWith(table, node);
}

const field = (node: Node, name: string): Code => lowerJavaScript(node.childForFieldName(name));
const all = (node: Node | null): Code[] => childrenOf(node).map(lowerJavaScript);
const unquoted = (text: string): string => text.replace(/^['"]|['"]$/g, '');

const table: Lowerings = {
  ...each('identifier this shorthand_property_identifier shorthand_property_identifier_pattern', lowerName),
  ...each('number true false null undefined', lowerConstant),
  ...each('regex type_annotation type_arguments interface_declaration type_alias_declaration', () => nothing),
  ...each('ambient_declaration jsx_text', () => nothing),
  ...each('await_expression parenthesized_expression as_expression satisfies_expression non_null_expression', inner),
  ...each('spread_element rest_pattern template_substitution jsx_expression decorator', inner),
  ...each('assignment_pattern object_assignment_pattern', (node) => field(node, 'left')),
  ...each('string_fragment escape_sequence', (node) => stringLiteral(node.text)),
  ...each('array array_pattern', (node) => ({ kind: 'list', items: all(node) })),
  ...each('object object_pattern', (node) => ({ kind: 'record', fields: childrenOf(node).map(lowerField) })),
  ...each('arrow_function function_expression generator_function method_definition', lowerFunction),
  ...each('function_declaration generator_function_declaration', (node) => declare(node, lowerFunction(node))),
  ...each('class_declaration abstract_class_declaration', (node) => declare(node, lowerClass(node))),
  ...each('field_definition public_field_definition', lowerClassField),
  ...each('for_statement while_statement catch_clause switch_case', (node) => perhaps(steps(all(node)))),
  class: lowerClass,
  string: (node) => stringLiteral(node.text.slice(1, -1)),
  template_string: (node) => ({ kind: 'text', parts: all(node) }),
  member_expression: (node) => memberOf(field(node, 'object'), textOfField(node, 'property') ?? '', lineOf(node)),
  subscript_expression: (node) => ({
    kind: 'member',
    object: field(node, 'object'),
    key: field(node, 'index'),
    line: lineOf(node),
  }),
  call_expression: (node) => lowerCall(node, node.childForFieldName('function')),
  new_expression: (node) => lowerCall(node, node.childForFieldName('constructor')),
  binary_expression: lowerBinary,
  ternary_expression: (node) =>
    steps([field(node, 'condition')], {
      kind: 'either',
      options: [field(node, 'consequence'), field(node, 'alternative')],
    }),
  variable_declarator: (node) =>
    assign(node, field(node, 'name'), field(node, 'value'), node.parent?.type === 'lexical_declaration'),
  assignment_expression: (node) => assign(node, field(node, 'left'), field(node, 'right')),
  augmented_assignment_expression(node) {
    const both = [field(node, 'left'), field(node, 'right')];
    const isAppend = textOfField(node, 'operator') === '+=';
    return assign(
      node,
      field(node, 'left'),
      isAppend ? { kind: 'text', parts: both } : { kind: 'either', options: both },
    );
  },
  return_statement: (node) => ({ kind: 'return', value: inner(node), line: lineOf(node) }),
  if_statement: (node) =>
    steps([
      field(node, 'condition'),
      { kind: 'branch', arms: [field(node, 'consequence'), field(node, 'alternative')] },
    ]),
  for_in_statement: (node) =>
    perhaps(steps([assign(node, field(node, 'left'), field(node, 'right'), true), field(node, 'body')])),
  jsx_attribute(node) {
    const [name, value] = childrenOf(node);
    return { kind: 'record', fields: [{ key: name?.text, value: lowerJavaScript(value), line: lineOf(node) }] };
  },
  import_statement: lowerImport,
  export_statement: lowerExport,
};

function inner(node: Node): Code {
  return lowerJavaScript(childrenOf(node)[0]);
}

function assign(node: Node, target: Code, value: Code, isLocal = false): Code {
  return { kind: 'assign', target, value, isLocal, line: lineOf(node) };
}

function declare(node: Node, value: Code): Code {
  return assign(node, { kind: 'name', name: textOfField(node, 'name') ?? '', line: lineOf(node) }, value);
}

function lowerField(node: Node): Field {
  const line = lineOf(node);
  const key = textOfField(node, 'key');
  if (key !== undefined) return { key: unquoted(key), value: field(node, 'value'), line };
  const value = lowerJavaScript(node);
  const isNamed = !/^(spread|rest)_/.test(node.type) && (value.kind === 'name' || value.kind === 'function');
  return { key: isNamed ? value.name : undefined, value, line };
}

function lowerCall(node: Node, callee: Node | null): Code {
  const list = node.childForFieldName('arguments');
  // The tag of a template gets text and values apart, which is how `sql` and `html` tags escape them.
  if (list?.type === 'template_string') return steps(all(list));
  const args = all(list);
  const [first] = args;
  const loadsModule = callee?.type === 'import' || (callee?.type === 'identifier' && callee.text === 'require');
  if (loadsModule && first?.kind === 'literal') return importOf(node, first.text);
  return { kind: 'call', callee: lowerJavaScript(callee), args, named: [], line: lineOf(list ?? node) };
}

function lowerBinary(node: Node): Code {
  const [left, right] = [field(node, 'left'), field(node, 'right')];
  const operator = textOfField(node, 'operator') ?? '';
  if (operator === '+') return { kind: 'text', parts: [left, right] };
  if (operator === '&&') return steps([left], right);
  if (operator === '||' || operator === '??') return { kind: 'either', options: [left, right] };
  if (!/^(in|[!=]==?)$/.test(operator)) return steps([left, right]);
  return { kind: 'compare', operator: operator === 'in' ? 'in' : 'equals', left, right, line: lineOf(node) };
}

function lowerFunction(node: Node): Code {
  const single = node.childForFieldName('parameter');
  const body = node.childForFieldName('body');
  const lowered = lowerJavaScript(body);
  return {
    kind: 'function',
    name: textOfField(node, 'name'),
    parameters: (single ? [single] : childrenOf(node.childForFieldName('parameters'))).map(lowerParameter),
    decorators: [],
    body: body?.type === 'statement_block' ? lowered : { kind: 'return', value: lowered, line: lineOf(body ?? node) },
    line: lineOf(node),
  };
}

function lowerParameter(node: Node): Parameter {
  const pattern = lowerJavaScript(node.childForFieldName('pattern') ?? node);
  return { pattern, type: textOfField(node, 'type')?.replace(/^:\s*/, '') };
}

function lowerClass(node: Node): Code {
  const name = textOfField(node, 'name') ?? '';
  return { kind: 'class', name, traits: [], body: field(node, 'body'), line: lineOf(node) };
}

function lowerClassField(node: Node): Code {
  const key = textOfField(node, 'name') ?? textOfField(node, 'property');
  return { kind: 'record', fields: [{ key, value: field(node, 'value'), line: lineOf(node) }] };
}

function importOf(node: Node, specifier: string): Code {
  return { kind: 'import', module: unquoted(specifier).replace(/^node:/, ''), line: lineOf(node) };
}

function lowerImport(node: Node): Code {
  const [source] = node.descendantsOfType('string');
  const module = importOf(node, source?.text ?? '');
  const bindings = childrenOf(childrenOf(node)[0] ?? null).flatMap((clause): Code[] => {
    if (clause.type === 'identifier') return [assign(node, lowerName(clause), module)];
    if (clause.type === 'namespace_import') return [assign(node, inner(clause), module)];
    return childrenOf(clause).map((specifier) => {
      const name = textOfField(specifier, 'name') ?? '';
      const target = field(specifier, specifier.childForFieldName('alias') ? 'alias' : 'name');
      return assign(node, target, name === 'default' ? module : memberOf(module, name, lineOf(node)));
    });
  });
  return steps([module, ...bindings]);
}

/** Exports become assignments to `exports.NAME`, as in CommonJS. */
function lowerExport(node: Node): Code {
  const source = textOfField(node, 'source');
  if (source !== undefined) return importOf(node, source);
  const line = lineOf(node);
  const named = (name: string): Code => ({ kind: 'name', name, line });
  const exported = (name: string, value: Code): Code => assign(node, memberOf(named('exports'), name, line), value);
  const declaration = node.childForFieldName('declaration');
  if (declaration) {
    const isDefault = node.children.some(({ type }) => type === 'default');
    const name = textOfField(declaration, 'name');
    return steps([lowerJavaScript(declaration), isDefault && name ? exported('default', named(name)) : nothing]);
  }
  if (node.childForFieldName('value')) return exported('default', field(node, 'value'));
  return steps(
    node
      .descendantsOfType('export_specifier')
      .map((entry) => exported(textOfField(entry, 'alias') ?? textOfField(entry, 'name') ?? '', field(entry, 'name'))),
  );
}
