import type { Node } from 'web-tree-sitter';
import type { SymbolKind } from '../../symbols/definition.js';
import {
  bareTypeName,
  type Found,
  isType,
  named,
  outsideFunctions,
  type Rule,
  type Rules,
  type Surroundings,
} from './rule.js';

const nameTypes = /^(identifier|(field|type)_identifier|destructor_name|operator_name|primitive_type)$/;

/** C and C++. */
export const cFamilyRules: Rules = {
  function_definition(node, around) {
    const declared = declaredBy(node.childForFieldName('declarator'));
    if (!declared) return undefined;
    if (declared.call) return functionOf(node, declared, around);
    // `class EXPORT_MACRO Name { … }` parses as a function that returns a class.
    return /^(class|struct)_specifier$/.test(node.childForFieldName('type')?.type ?? '')
      ? { kind: 'class', name: declared.name }
      : undefined;
  },
  declaration: outsideFunctions(declaration),
  field_declaration: outsideFunctions(declaration),
  class_specifier: withBody('class'),
  struct_specifier: withBody('struct'),
  union_specifier: withBody('struct'),
  enum_specifier: withBody('enum'),
  namespace_definition: named('module'),
  alias_declaration: named('type'),
  concept_definition: named('interface'),
  type_definition(node) {
    const name = declaredBy(node.childForFieldName('declarator'))?.name;
    return name && { kind: 'type', name };
  },
  preproc_function_def: named('macro'),
  // One without a value is an include guard or a switch.
  preproc_def: (node) => (node.childForFieldName('value') ? named('macro')(node) : undefined),
};

interface Declared {
  readonly name: Node;
  readonly owner?: string;
  /** The declarator with the parameters, if it declares a function and not a pointer to one. */
  readonly call?: Node;
}

function declaredBy(declarator: Node | null): Declared | undefined {
  let call: Node | undefined;
  let owner: string | undefined;
  for (let node = declarator; node; ) {
    const { type } = node;
    if (nameTypes.test(type)) return { name: node, owner, call };
    if (type === 'function_declarator') call = node;
    if (type === 'pointer_declarator') call = undefined;
    if (type === 'qualified_identifier') owner = bareTypeName(node.childForFieldName('scope')?.text ?? '');
    node = node.childForFieldName('declarator') ?? node.childForFieldName('name') ?? node.lastNamedChild;
  }
  return undefined;
}

function functionOf(node: Node, { name, owner, call }: Declared, around: Surroundings): Found {
  const isMember = Boolean(owner) || isType(around.kind);
  const isConstructor = isMember && name.type === 'identifier' && !node.childForFieldName('type');
  const kind = isConstructor ? 'constructor' : isMember ? 'method' : 'function';
  return { kind, name, owner, value: call, start: templateAround(node, around) };
}

function templateAround(node: Node, { text }: Surroundings): Node | undefined {
  const parent = />\s*$/.test(text.slice(Math.max(0, node.startIndex - 40), node.startIndex)) ? node.parent : null;
  return parent?.type === 'template_declaration' ? parent : undefined;
}

function declaration(node: Node, around: Surroundings): Found[] {
  return node.childrenForFieldName('declarator').flatMap((declarator): Found[] => {
    const declared = declaredBy(declarator);
    if (!declared) return [];
    if (declared.call) return [{ ...functionOf(node, declared, around), isDeclaration: true }];
    const isDeclaration = around.text.startsWith('extern ', node.startIndex);
    return node.type === 'field_declaration' ? [] : [{ kind: 'variable', name: declared.name, isDeclaration }];
  });
}

function withBody(kind: SymbolKind): Rule {
  return (node, around) => {
    const name = node.childForFieldName('body') && node.childForFieldName('name');
    return name
      ? { kind, name: name.childForFieldName('name') ?? name, start: templateAround(node, around) }
      : undefined;
  };
}
