import { type Block, heading, listItem, prose } from '../../markdown.js';
import { bullet, itemNumber, joinRuns, type Line, median, type Run } from './lines.js';
import { tableAt, withStaggeredLinesJoined } from './tables.js';
import type { Typography } from './typography.js';

/** The headings, paragraphs, lists and tables in one stretch of a page. */
export function blocksOf(stretch: readonly Line[], typography: Typography): Block[] {
  const lines = withStaggeredLinesJoined(stretch, typography);
  const blocks: Block[] = [];
  let text: Run[] = [];
  const endText = (): void => {
    blocks.push(...textBlocks(text, typography));
    text = [];
  };
  for (let index = 0; index < lines.length; ) {
    const table = tableAt(lines, index);
    if (table) {
      endText();
      blocks.push({ text: table.markdown });
    } else text.push(asOneRun(lines[index] ?? []));
    index = table?.end ?? index + 1;
  }
  endText();
  return blocks;
}

/** A lone row of cells keeps its bounds. */
function asOneRun(line: Line): Run {
  const isRow =
    line.length > 2 &&
    line.every((run, index) => run.left - (line[index - 1]?.right ?? Number.NEGATIVE_INFINITY) > 1.5 * run.size);
  return isRow ? { ...joinRuns(line), text: line.map(({ text }) => text).join(' | ') } : joinRuns(line);
}

function textBlocks(lines: readonly Run[], typography: Typography): Block[] {
  const rightEdge =
    lines.map(({ right }) => right).sort((one, other) => other - one)[Math.floor(lines.length / 10)] ?? 0;
  /** The line ended because the next word had no room, not because the writer ended it. */
  const wraps = (line: Run, next: Run): boolean => {
    const firstWord = next.text.match(/^[^\s\u3000-\u9fff]*/)?.[0].length ?? 0;
    const needed = ((next.right - next.left) * (firstWord + 3)) / next.text.length;
    const isLong = line.right - line.left > 12 * line.size;
    const goesOn = line.text.length > 60 && /[\p{L},]$/u.test(line.text) && /^\p{Ll}/u.test(next.text);
    return /\p{L}[-‐\u00ad]$/u.test(line.text) || goesOn || (isLong && line.right + needed > rightEdge);
  };
  const itemEdges: number[] = [];
  return paragraphsOf(lines, wraps).map((paragraph): Block => {
    const [first] = paragraph;
    const text = paragraph.reduce((joined, line, index) => {
      const above = paragraph[index - 1];
      return !above ? line.text : wraps(above, line) ? typography.join(joined, line.text) : `${joined}\n${line.text}`;
    }, '');
    const level = paragraph.length <= 3 ? typography.headingLevel({ ...first, text }) : undefined;
    if (level || !markerOf(text)) {
      itemEdges.length = 0;
      return { text: level ? heading(level, text) : prose(text) };
    }
    while ((itemEdges.at(-1) ?? Number.NEGATIVE_INFINITY) > first.left - first.size) itemEdges.pop();
    itemEdges.push(first.left);
    return asListItem(text, itemEdges.length - 1) ?? { text };
  });
}

/** For text that starts with a bullet or a number. */
export function asListItem(text: string, depth: number): Block | undefined {
  const marker = markerOf(text);
  return marker ? listItem(text.slice(marker.length).trim(), depth, bullet.test(marker) ? '' : marker) : undefined;
}

function paragraphsOf(lines: readonly Run[], wraps: (line: Run, next: Run) => boolean): [Run, ...Run[]][] {
  const spacings = lines.slice(1).map((line, index) => (line.y - (lines[index]?.y ?? 0)) / line.size);
  const wrapped = spacings.filter((_, index) => {
    const [line, next] = [lines[index], lines[index + 1]];
    return line && next && wraps(line, next) && /^\p{Ll}/u.test(next.text);
  });
  const usualSpacing = Math.min(wrapped.length > 0 ? median(wrapped) : 1.35, 2.6);
  const paragraphs: [Run, ...Run[]][] = [];
  lines.forEach((line, index) => {
    const paragraph = paragraphs.at(-1);
    const above = lines[index - 1];
    const isSpaced = (spacings[index - 1] ?? 0) > Math.max(usualSpacing * 1.2, 1.3);
    if (!paragraph || !above || isSpaced || startsAnew(line, above, paragraph, wraps(above, line)))
      paragraphs.push([line]);
    else paragraph.push(line);
  });
  return paragraphs;
}

function startsAnew(line: Run, above: Run, paragraph: readonly [Run, ...Run[]], aboveWraps: boolean): boolean {
  if (Math.abs(line.size - above.size) > 0.1 * line.size) return true;
  const endsSentence = /[.:;!?。][”"')]?$/.test(above.text);
  const inItem = markerOf(paragraph[0].text) !== undefined;
  const marker = markerOf(line.text);
  if (marker)
    return (
      !aboveWraps || endsSentence || /^[^\w(–—[-]/.test(marker) || (inItem && line.left < paragraph[0].left + line.size)
    );
  const indent = (line.left - above.left) / line.size;
  if (inItem) return !aboveWraps && line.left < paragraph[0].left + 0.5 * line.size;
  const followsTitle = paragraph.length === 1 && !aboveWraps && line.font !== above.font;
  return followsTitle || (endsSentence && indent > 0.8 && indent < 5 && (paragraph.length > 1 || !aboveWraps));
}

function markerOf(text: string): string | undefined {
  const word = text.match(/^(\S+) \S/)?.[1] ?? text.match(/^[•●▪◦]/)?.[0];
  return word && (bullet.test(word) || (itemNumber.test(word) && !/^[A-Z]\.$/.test(word))) ? word : undefined;
}
