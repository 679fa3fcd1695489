import type { Node } from 'web-tree-sitter';
import type { LanguageId } from '../../../common/grammars/languages.js';
import type { SymbolKind } from '../../symbols/definition.js';
import { cFamilyRules } from './c-family.js';
import { javascriptRules } from './javascript.js';
import {
  bareTypeName,
  callable,
  type Found,
  firstOfPreceding,
  isType,
  named,
  outsideFunctions,
  type Rule,
  type Rules,
} from './rule.js';

const python: Rules = {
  function_definition: decorated(callable),
  class_definition: decorated(named('class')),
  type_alias_statement: named('type', 'left'),
  assignment: outsideFunctions((node, { kind }) => {
    const name = node.childForFieldName('left');
    if (name?.type !== 'identifier' || (kind === undefined && node.startPosition.column > 0)) return undefined;
    return { kind: /^[A-Z_\d]+$/.test(name.text) ? 'constant' : kind === 'class' ? 'property' : 'variable', name };
  }),
};

const goTypeKinds: Readonly<Record<string, SymbolKind>> = { struct_type: 'struct', interface_type: 'interface' };

const go: Rules = {
  function_declaration: named('function'),
  method_declaration(node) {
    const found = named('method')(node);
    const receiver = node.childForFieldName('receiver')?.firstNamedChild?.childForFieldName('type');
    return found && { ...found, owner: receiver ? bareTypeName(receiver.text) : undefined };
  },
  method_elem: outsideFunctions(callable),
  type_spec: (node) => named(goTypeKinds[node.childForFieldName('type')?.type ?? ''] ?? 'type')(node),
  type_alias: named('type'),
  const_spec: outsideFunctions((node) => eachName(node, 'constant')),
  var_spec: outsideFunctions((node) => eachName(node, 'variable')),
};

const rust: Rules = {
  function_item: attributed(callable),
  function_signature_item: callable,
  struct_item: attributed(named('struct')),
  union_item: attributed(named('struct')),
  enum_item: attributed(named('enum')),
  trait_item: attributed(named('trait')),
  type_item: named('type'),
  mod_item: named('module'),
  macro_definition: named('macro'),
  const_item: outsideFunctions(named('constant')),
  static_item: outsideFunctions(named('variable')),
  impl_item(node) {
    let name = node.childForFieldName('type');
    for (let inner = name; inner; inner = inner.childForFieldName('type') ?? inner.childForFieldName('name'))
      name = inner;
    return name ? { kind: 'impl', name } : undefined;
  },
};

const java: Rules = {
  class_declaration: named('class'),
  record_declaration: named('class'),
  interface_declaration: named('interface'),
  annotation_type_declaration: named('interface'),
  enum_declaration: named('enum'),
  method_declaration: (node, around) => callable(node, { ...around, kind: 'class' }),
  constructor_declaration: named('constructor'),
  field_declaration: (node) => declarators(node, /\bstatic final\b|\bfinal static\b/),
  constant_declaration: (node) => declarators(node, /^/),
};

const csharp: Rules = {
  namespace_declaration: named('module'),
  class_declaration: named('class'),
  record_declaration: named('class'),
  struct_declaration: named('struct'),
  interface_declaration: named('interface'),
  enum_declaration: named('enum'),
  delegate_declaration: named('type'),
  method_declaration: callable,
  local_function_statement: named('function'),
  constructor_declaration: named('constructor'),
  property_declaration: named('property'),
  field_declaration: (node) => declarators(node.lastNamedChild ?? node, /\bconst\b/, node),
};

const ruby: Rules = {
  class: scoped('class'),
  module: scoped('module'),
  method: (node, { kind }) => named(isType(kind) || kind === 'module' ? 'method' : 'function')(node),
  singleton_method: named('method'),
  assignment: outsideFunctions((node) => {
    const name = node.childForFieldName('left');
    return name?.type === 'constant' ? { kind: 'constant', name } : undefined;
  }),
};

const php: Rules = {
  class_declaration: named('class'),
  interface_declaration: named('interface'),
  trait_declaration: named('trait'),
  enum_declaration: named('enum'),
  function_definition: named('function'),
  method_declaration: (node, around) => callable(node, { ...around, kind: 'class' }),
  const_element: (node) => (node.firstNamedChild ? { kind: 'constant', name: node.firstNamedChild } : undefined),
};

export const rulesByLanguage: Readonly<Record<LanguageId, Rules>> = {
  typescript: javascriptRules,
  tsx: javascriptRules,
  javascript: javascriptRules,
  python,
  go,
  rust,
  java,
  csharp,
  c: cFamilyRules,
  cpp: cFamilyRules,
  ruby,
  php,
};

function precededBy(type: string, rule: (...args: Parameters<Rule>) => Found | undefined): Rule {
  return (node, around) => {
    const found = rule(node, around);
    return found && { ...found, start: firstOfPreceding(node, type) };
  };
}

function decorated(rule: Parameters<typeof precededBy>[1]): Rule {
  return precededBy('decorator', rule);
}

function attributed(rule: Parameters<typeof precededBy>[1]): Rule {
  return precededBy('attribute_item', rule);
}

function eachName(node: Node, kind: SymbolKind): Found[] {
  const names = node.childrenForFieldName('name').filter((name) => name.isNamed && name.text !== '_');
  return names.map((name) => ({ kind, name }));
}

function declarators(list: Node, constant: RegExp, declaration = list): Found[] {
  const kind = constant.test(declaration.text.split('=', 1)[0] ?? '') ? 'constant' : 'property';
  return list.namedChildren.flatMap((child) => (child.type === 'variable_declarator' && named(kind)(child)) || []);
}

/** Ruby's `class Shop::Cart`. */
function scoped(kind: SymbolKind): Rule {
  return (node) => {
    const written = node.childForFieldName('name');
    if (!written) return undefined;
    const owner = written.childForFieldName('scope')?.text.replaceAll('::', '.');
    return { kind, name: written.childForFieldName('name') ?? written, owner };
  };
}
