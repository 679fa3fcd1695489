import type { Node } from 'web-tree-sitter';
import { shorten } from '../../../../sdk/authoring.js';

export interface SyntaxFault {
  readonly line: number;
  readonly message: string;
}

const maxQuotedChars = 40;

/** Where the parser had to skip or invent something, in the order of the file. */
export function* errorsIn(root: Node): Generator<SyntaxFault> {
  const pending = root.hasError ? [root] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const faulty = node.children.filter((child) => child.hasError || child.isMissing);
    if (faulty.length === 0 || node.isError) yield faultAt(node);
    else pending.push(...faulty.reverse());
  }
}

export function firstErrorIn(root: Node): SyntaxFault | undefined {
  return errorsIn(root).next().value;
}

function faultAt(node: Node): SyntaxFault {
  if (node.isMissing)
    return { line: node.startPosition.row + 1, message: `Missing ${node.isNamed ? node.type : `"${node.type}"`}` };
  // An error node can begin with whole statements that are sound. The trouble starts at its first loose token.
  const start = node.children.find((child) => child.childCount === 0 && !child.isExtra) ?? node;
  const [excerpt = ''] = node.text.slice(start.startIndex - node.startIndex).split('\n', 1);
  const last = node.endPosition.row + 1;
  const line = start.startPosition.row + 1;
  const extent = last > line + 1 ? `, or something from there to line ${last} is not closed` : '';
  return { line, message: `Unexpected "${shorten(excerpt.trim(), maxQuotedChars)}"${extent}` };
}

/** Python's grammar takes any indentation, so that is checked here. */
export function* indentationErrorsIn(root: Node, text: string): Generator<SyntaxFault> {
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
