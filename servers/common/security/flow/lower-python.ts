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

export function lowerPython(node: Node | null | undefined): Code {
  return lowerWith(table, node);
}

const field = (node: Node, name: string): Code => lowerPython(node.childForFieldName(name));
const all = (node: Node | null): Code[] => childrenOf(node).map(lowerPython);

const table: Lowerings = {
  ...each('integer float true false none', lowerConstant),
  ...each('await parenthesized_expression list_splat dictionary_splat decorator as_pattern_target', inner),
  ...each('list_splat_pattern dictionary_splat_pattern', inner),
  ...each('list tuple set expression_list pattern_list tuple_pattern list_pattern', (node) => ({
    kind: 'list',
    items: all(node),
  })),
  ...each('list_comprehension set_comprehension generator_expression', lowerComprehension),
  ...each('while_statement except_clause case_clause', (node) => perhaps(steps(all(node)))),
  ...each('function_definition class_definition', (node) => lowerDefinition(node, [])),
  identifier: lowerName,
  string: lowerString,
  concatenated_string: (node) => ({ kind: 'text', parts: all(node) }),
  dictionary: (node) => ({ kind: 'record', fields: childrenOf(node).map(lowerField) }),
  attribute: (node) => memberOf(field(node, 'object'), textOfField(node, 'attribute') ?? '', lineOf(node)),
  subscript: (node) => ({
    kind: 'member',
    object: field(node, 'value'),
    key: field(node, 'subscript'),
    line: lineOf(node),
  }),
  call: lowerCall,
  binary_operator: lowerBinary,
  boolean_operator: (node) => ({ kind: 'either', options: all(node) }),
  comparison_operator(node) {
    const [left = nothing, right = nothing, ...others] = all(node);
    const operator = node.child(1)?.type ?? '';
    if (!/^([!=]=|(not )?in)$/.test(operator)) return steps([left, right, ...others]);
    return { kind: 'compare', operator: operator.endsWith('in') ? 'in' : 'equals', left, right, line: lineOf(node) };
  },
  conditional_expression(node) {
    const [chosen = nothing, test = nothing, other = nothing] = all(node);
    return steps([test], { kind: 'either', options: [chosen, other] });
  },
  assignment: (node) => assign(node, field(node, 'left'), field(node, 'right')),
  named_expression: (node) => assign(node, field(node, 'name'), field(node, 'value')),
  augmented_assignment: (node) =>
    assign(node, field(node, 'left'), { kind: 'text', parts: [field(node, 'left'), field(node, 'right')] }),
  as_pattern: (node) => assign(node, field(node, 'alias'), inner(node)),
  return_statement: (node) => ({ kind: 'return', value: inner(node), line: lineOf(node) }),
  if_statement(node) {
    const others = node.childrenForFieldName('alternative');
    const arms = [field(node, 'consequence'), ...others.map(lowerPython)];
    const hasElse = others.at(-1)?.type === 'else_clause';
    return steps([field(node, 'condition'), { kind: 'branch', arms: hasElse ? arms : [...arms, nothing] }]);
  },
  for_statement: (node) => perhaps(steps([lowerLoopVariable(node), field(node, 'body'), field(node, 'alternative')])),
  for_in_clause: lowerLoopVariable,
  lambda: (node) => ({
    kind: 'function',
    parameters: lowerParameters(node),
    decorators: [],
    body: { kind: 'return', value: field(node, 'body'), line: lineOf(node) },
    line: lineOf(node),
  }),
  decorated_definition(node) {
    const decorators = childrenOf(node).filter(({ type }) => type === 'decorator');
    return lowerDefinition(node.childForFieldName('definition') ?? node, decorators.map(lowerPython));
  },
  import_statement: (node) => steps(childrenOf(node).flatMap(lowerPlainImport)),
  import_from_statement: lowerFromImport,
};

function inner(node: Node): Code {
  return lowerPython(childrenOf(node)[0]);
}

function assign(node: Node, target: Code | string, value: Code): Code {
  const line = lineOf(node);
  return {
    kind: 'assign',
    target: typeof target === 'string' ? { kind: 'name', name: target, line } : target,
    value,
    line,
  };
}

function lowerLoopVariable(node: Node): Code {
  return assign(node, field(node, 'left'), field(node, 'right'));
}

function lowerComprehension(node: Node): Code {
  const [item = nothing, ...clauses] = all(node);
  return steps(clauses, { kind: 'list', items: [item] });
}

function lowerString(node: Node): Code {
  const parts = childrenOf(node).flatMap((part) => {
    if (part.type === 'interpolation') return [field(part, 'expression')];
    return part.type === 'string_content' ? [stringLiteral(part.text)] : [];
  });
  const [first = stringLiteral('')] = parts;
  return parts.length <= 1 && first.kind === 'literal' ? first : { kind: 'text', parts };
}

function lowerField(node: Node): Field {
  const line = lineOf(node);
  if (node.type === 'keyword_argument') return { key: textOfField(node, 'name'), value: field(node, 'value'), line };
  if (node.type !== 'pair') return { value: lowerPython(node), line };
  const key = field(node, 'key');
  return { key: key.kind === 'literal' ? key.text : '*', value: field(node, 'value'), line };
}

function lowerCall(node: Node): Code {
  const list = node.childForFieldName('arguments');
  const given = list?.type === 'generator_expression' ? [list] : childrenOf(list);
  const isNamed = ({ type }: Node): boolean => type === 'keyword_argument' || type === 'dictionary_splat';
  const args = given.filter((argument) => !isNamed(argument)).map(lowerPython);
  const named = given.filter(isNamed).map(lowerField);
  return { kind: 'call', callee: field(node, 'function'), args, named, line: lineOf(list ?? node) };
}

function lowerBinary(node: Node): Code {
  const [left, right] = [field(node, 'left'), field(node, 'right')];
  const operator = textOfField(node, 'operator');
  if (operator === '+' || operator === '%') return { kind: 'text', parts: [left, right] };
  // Between paths, `/` joins.
  if (operator === '/') return { kind: 'text', parts: [left, stringLiteral('/'), right] };
  return steps([left, right]);
}

function lowerDefinition(node: Node, decorators: readonly Code[]): Code {
  const common = { name: textOfField(node, 'name') ?? '', body: field(node, 'body'), line: lineOf(node) };
  const value: Code =
    node.type === 'class_definition'
      ? { kind: 'class', ...common, traits: [...decorators, ...all(node.childForFieldName('superclasses'))] }
      : { kind: 'function', ...common, decorators, parameters: lowerParameters(node) };
  return assign(node, common.name, value);
}

function lowerParameters(node: Node): Parameter[] {
  return childrenOf(node.childForFieldName('parameters'))
    .filter(({ type, text }) => !type.endsWith('_separator') && text !== 'self' && text !== 'cls')
    .map((parameter) => ({
      pattern: parameter.type.endsWith('parameter') ? inner(parameter) : lowerPython(parameter),
      type: textOfField(parameter, 'type'),
      fallback: parameter.childForFieldName('value') ? field(parameter, 'value') : undefined,
    }));
}

function importOf(node: Node, module: string): Code {
  return { kind: 'import', module, line: lineOf(node) };
}

function lowerPlainImport(node: Node): Code[] {
  const alias = textOfField(node, 'alias');
  if (alias !== undefined) return [assign(node, alias, importOf(node, textOfField(node, 'name') ?? ''))];
  const [top = ''] = node.text.split('.');
  return [importOf(node, node.text), assign(node, top, importOf(node, top))];
}

/** `from a import b` becomes an import of `a.b`, since `b` may be a module. */
function lowerFromImport(node: Node): Code {
  const module = textOfField(node, 'module_name') ?? '';
  const bindings = node.childrenForFieldName('name').map((entry) => {
    const name = textOfField(entry, 'name') ?? entry.text;
    const imported = importOf(node, module.endsWith('.') ? module + name : `${module}.${name}`);
    return assign(node, textOfField(entry, 'alias') ?? name, imported);
  });
  return bindings.length > 0 ? steps(bindings) : importOf(node, module);
}
