import type { Node } from 'web-tree-sitter';
import { shorten } from '../../../sdk/authoring.js';
import { languageOf } from '../../common/grammars/languages.js';
import { parseSource } from '../../common/grammars/worker/source.js';
import { firstErrorIn } from '../../common/grammars/worker/syntax-errors.js';
import { type Definition, type Outline, qualifiedName } from '../symbols/definition.js';
import { markdownDefinitions } from '../symbols/markdown.js';
import { isMarkdown } from '../symbols/source-kinds.js';
import { rulesByLanguage } from './rules/languages.js';
import { type Found, isCallable, isType, type Rules } from './rules/rule.js';

const maxSignatureChars = 120;
const maxNameChars = 200;

interface Scope {
  readonly definition: Definition;
  readonly endIndex: number;
}

/** `text` has line feeds for line endings. A file with syntax errors still gives what can be made out. */
export async function outlineOf(path: string, text: string): Promise<Outline> {
  const language = languageOf(path);
  if (!language) return { definitions: isMarkdown(path) ? markdownDefinitions(text) : [] };
  return parseSource(path, language, text, (root) => ({
    definitions: definitionsIn(root, rulesByLanguage[language], text),
    errorLine: firstErrorIn(root)?.line,
  }));
}

function definitionsIn(root: Node, rules: Rules, text: string): Definition[] {
  const definitions: Definition[] = [];
  const scopes: Scope[] = [];
  // This walks the tree inside WebAssembly, several times faster than a query or a cursor does.
  for (const node of root.descendantsOfType(Object.keys(rules))) {
    while (node.startIndex >= (scopes.at(-1)?.endIndex ?? Number.POSITIVE_INFINITY)) scopes.pop();
    const outer = scopes.at(-1)?.definition;
    const found = rules[node.type]?.(node, { kind: outer?.kind, text });
    if (!found) continue;
    const own = [found].flat().map((each) => definitionOf(node, each, outer, text));
    const [definition] = own;
    if (!definition?.name) continue;
    definitions.push(...own);
    scopes.push({ definition, endIndex: node.endIndex });
  }
  return definitions;
}

function definitionOf(node: Node, found: Found, outer: Definition | undefined, text: string): Definition {
  const { kind, name, owner, start = node } = found;
  const end = node.endPosition;
  const lineStart = start.startPosition.row + 1;
  const isLocal = outer !== undefined && (isCallable(outer.kind) || outer.standing === 'local');
  // `typedef struct Node { … } Node` is one thing, not a struct inside a type.
  const outerName = outer && (outer.kind === 'type' && isType(kind) ? outer.container : qualifiedName(outer));
  return {
    name: shorten(text.slice(name.startIndex, name.endIndex).replace(/^(['"])(.*)\1$/, '$2'), maxNameChars),
    kind,
    container: outerName && owner ? `${outerName}.${owner}` : outerName || owner || '',
    signature: signatureOf(node, found, text),
    lineStart,
    lineEnd: Math.max(lineStart, end.column === 0 ? end.row : end.row + 1),
    nameLine: name.startPosition.row + 1,
    nameColumn: name.startPosition.column + 1,
    depth: outer ? outer.depth + 1 : 0,
    standing: isLocal ? 'local' : found.isDeclaration ? 'declaration' : 'definition',
  };
}

function signatureOf(node: Node, { kind, name, value }: Found, text: string): string {
  if (kind === 'impl') {
    const trait = node.childForFieldName('trait');
    return trait ? ` as ${trait.text}` : '';
  }
  if (!isCallable(kind) && kind !== 'class' && kind !== 'interface') return '';
  const holder = value ?? node;
  const parameters = holder.childForFieldName('parameters');
  const body = holder.childForFieldName('body');
  const start = value ? (parameters ?? value.childForFieldName('parameter'))?.startIndex : name.endIndex;
  const end = body?.startIndex ?? (isCallable(kind) ? holder.endIndex : start);
  if (start === undefined || end === undefined) return '';
  const head = text
    .slice(start, Math.min(end, start + maxSignatureChars * 4))
    .replace(/\/\*.*?\*\/|(^|\s)(\/\/|# )[^\n]*/gs, ' ')
    .replace(/\s+/g, ' ')
    .replace(/(?<=\() |,? (?=\))|^ (?=\()| ?(=>|[:;]|\bend)? ?$/g, '');
  return shorten(/^[\w$]+$/.test(head) ? `(${head})` : head, maxSignatureChars);
}
