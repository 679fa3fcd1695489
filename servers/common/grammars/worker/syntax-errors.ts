import type { Node } from 'web-tree-sitter';
import { shorten } from '../../../../sdk/authoring.js';
import type { LanguageId } from '../languages.js';
import { parseSource } from './source.js';

export interface SyntaxFault {
  readonly line: number;
  readonly message: string;
}

const maxQuotedChars = 40;

/** In the order of the file. `text` has line feeds for line endings. */
export function syntaxErrorsOf(path: string, language: LanguageId, text: string): Promise<SyntaxFault[]> {
  return parseSource(path, language, text, (root) => {
    const faults = language === 'python' && !root.hasError ? indentationErrorsIn(root, text) : errorsIn(root);
    return [...faults].sort((left, right) => left.line - right.line);
  });
}

/** Where the parser had to skip or invent something, in the order of the file. */
function* errorsIn(root: Node): Generator<SyntaxFault> {
  const pending = root.hasError ? [root] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const faulty = node.children.filter((child) => child.hasError || child.isMissing);
    const looseFrom = (node.isError ? firstLooseToken(node)?.startIndex : undefined) ?? node.endIndex;
    if (!faulty[0] || looseFrom < faulty[0].startIndex) yield faultAt(node);
    else pending.push(...faulty.reverse());
  }
}

export function firstErrorIn(root: Node): SyntaxFault | undefined {
  return errorsIn(root).next().value;
}

/** An error node can begin with whole statements, which are sound unless they have an error of their own. */
function firstLooseToken(node: Node): Node | undefined {
  return node.children.find((child) => child.childCount === 0 && !child.isExtra);
}

function faultAt(node: Node): SyntaxFault {
  if (node.isMissing)
    return { line: node.startPosition.row + 1, message: `Missing ${node.isNamed ? node.type : `"${node.type}"`}` };
  const start = firstLooseToken(node) ?? node;
  const [excerpt = ''] = node.text.slice(start.startIndex - node.startIndex).split('\n', 1);
  const last = node.endPosition.row + 1;
  const line = start.startPosition.row + 1;
  const extent = last > line + 1 ? `, or something from there to line ${last} is not closed` : '';
  return { line, message: `Unexpected "${shorten(excerpt.trim(), maxQuotedChars)}"${extent}` };
}

/** Python's grammar takes any indentation, so that is checked here. */
function* indentationErrorsIn(root: Node, text: string): Generator<SyntaxFault> {
  const indentOf = ({ startIndex, startPosition }: Node): string =>
    text.slice(startIndex - startPosition.column, startIndex);
  for (const block of [root, ...root.descendantsOfType('block')]) {
    const statements = block.namedChildren.filter((child) => !child.isExtra);
    if (statements.length === 0 && block !== root)
      yield { line: block.startPosition.row + 1, message: 'Expected an indented block after this line' };
    const leading = statements.filter(
      (statement) =>
        indentOf(statement).trim() === '' && text[statement.startIndex - statement.startPosition.column - 2] !== '\\',
    );
    const expected = block === root ? '' : leading[0] && indentOf(leading[0]);
    const stray = leading.find((statement) => indentOf(statement).replaceAll('\f', '') !== expected);
    if (stray) yield { line: stray.startPosition.row + 1, message: 'The indentation does not match that of its block' };
  }
}
