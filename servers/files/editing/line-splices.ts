import type { Splice, TextDocument } from '../../common/text/text-document.js';

/** Put `lines` in place of `removed` lines, from the one at index `first`. */
export interface LineSplice {
  readonly first: number;
  readonly removed: number;
  readonly lines: readonly string[];
}

/**
 * `changes` are in order and do not overlap. A file keeps or lacks its final line ending as before, unless
 * `endsInNewline` says otherwise.
 */
export function spliceLines(
  document: TextDocument,
  changes: readonly LineSplice[],
  endsInNewline?: boolean,
): TextDocument {
  const { text } = document;
  const isOpen = text !== '' && !text.endsWith('\n');
  const closed = isOpen ? document.apply([{ start: text.length, end: text.length, text: '\n' }]) : document;

  let [line, offset] = [0, 0];
  const offsetOf = (target: number): number => {
    for (; line < target; line++) offset = closed.text.indexOf('\n', offset) + 1;
    return offset;
  };
  const splices: Splice[] = changes.map(({ first, removed, lines }) => ({
    start: offsetOf(first),
    end: offsetOf(first + removed),
    text: lines.map((added) => `${added}\n`).join(''),
  }));

  const result = closed.apply(splices);
  const { length } = result.text;
  return (endsInNewline ?? !isOpen) || length === 0
    ? result
    : result.apply([{ start: length - 1, end: length, text: '' }]);
}
