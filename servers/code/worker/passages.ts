import { posix } from 'node:path';
import { cut } from '../../../sdk/authoring.js';
import type { Passage } from '../../common/search/collection.js';
import { startWithComment } from '../symbols/comments.js';
import { type Definition, qualifiedName } from '../symbols/definition.js';

const maxPassageLines = 60;
const maxLineChars = 1000;
const importLine = /^\s*(import\b|from \S+ import\b|using [\w.]+;|use [\w:\\]|#\s*include\b|package\b)/;

/** What a passage is part of. Lines outside every definition have the kind `lines`. */
export type PassageOwner = Pick<
  Definition,
  'name' | 'container' | 'signature' | 'standing' | 'lineStart' | 'lineEnd'
> & {
  readonly kind: Definition['kind'] | 'lines';
};

/** Each line belongs to the innermost definition around it, so a class is found by what is not in its methods. */
export function passagesIn(path: string, lines: readonly string[], definitions: readonly Definition[]): Passage[] {
  const ownerOfLine: (Definition | undefined)[] = new Array(lines.length);
  for (const definition of definitions) {
    const { kind, standing, lineStart, lineEnd, depth } = definition;
    const sharesLine = depth > 0 && ownerOfLine[lineStart - 1]?.lineStart === lineStart;
    const isMinorLocal = standing === 'local' && lineEnd - lineStart < 5;
    if (kind === 'property' || sharesLine || isMinorLocal) continue;
    ownerOfLine.fill(definition, (kind === 'heading' ? lineStart : startWithComment(lines, lineStart)) - 1, lineEnd);
  }

  const groups: Group[] = [];
  const open = new Map<Definition | undefined, Group>();
  for (const [index, line] of lines.entries()) {
    const owner = ownerOfLine[index];
    if (owner) open.delete(undefined);
    if (!/[\p{L}\p{N}]/u.test(line) || (!owner && importLine.test(line))) continue;
    let group = open.get(owner);
    if (!group || group.lines.length === maxPassageLines) {
      group = { owner, first: index + 1, last: 0, lines: [] };
      groups.push(group);
      open.set(owner, group);
    }
    group.lines.push(cut(line.trim(), maxLineChars));
    group.last = index + 1;
  }
  return groups.map((group) => passageOf(posix.parse(path).name, group));
}

interface Group {
  readonly owner?: Definition;
  readonly first: number;
  last: number;
  readonly lines: string[];
}

function passageOf(fileName: string, { owner, first, last, lines }: Group): Passage {
  const {
    name = '',
    kind = 'lines',
    container = '',
    signature = '',
    standing = 'definition',
    lineStart = first,
    lineEnd = last,
  } = owner ?? {};
  const data: PassageOwner = { name, kind, container, signature, standing, lineStart, lineEnd };
  const title = owner ? qualifiedName(owner) : '';
  return { title, text: `${lines.join('\n')}\n${fileName}`, line: first, data: JSON.stringify(data) };
}
