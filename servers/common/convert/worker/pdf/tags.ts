import { type Block, heading, image, listItem } from '../../markdown.js';
import { markdownTable, placeCells } from '../../markdown-table.js';
import { blocksByLayout, layersOf, lengthOf } from './layout.js';
import { joinRuns, linesOf, type Piece, type Run } from './lines.js';
import { asListItem } from './paragraphs.js';
import { ruledTables } from './ruled-tables.js';
import type { Rulings } from './rulings.js';
import { alignedTable } from './tables.js';
import type { Typography } from './typography.js';

/** Tags that cover less of a page's text than this are ignored. */
const leastCoverage = 0.6;
const blockRoles = /^(P|H\d?|Title|L|LI|Table|Figure|Caption|TOCI?|BlockQuote|Note)$/;

/** A node in the structure that Word, browsers and other writers of tagged PDF record. A leaf has an `id`. */
export interface Tag {
  readonly role?: string;
  readonly children?: readonly Tag[];
  readonly id?: string;
  readonly alt?: string;
  readonly colSpan?: number;
  readonly rowSpan?: number;
}

/** Takes headings, lists, tables and the reading order from the tags. Nothing, if they cannot be relied on. */
export function blocksByTags(
  root: Tag,
  pieces: readonly Piece[],
  typography: Typography,
  rulings: Rulings | undefined,
): Block[] | undefined {
  const page = new TaggedPage(pieces, typography, rulings);
  const tagged = new Set(page.piecesIn(root));
  if (lengthOf([...tagged]) < leastCoverage * lengthOf(pieces)) return undefined;
  // Running heads and feet have no tags.
  const top = [...tagged].reduce((least, { y }) => Math.min(least, y), Number.POSITIVE_INFINITY);
  const rest = pieces.filter((piece) => !tagged.has(piece));
  const [above, below] = [rest.filter(({ y }) => y < top), rest.filter(({ y }) => y >= top)];
  return [...blocksByLayout(above, typography), ...page.blocksIn(root, 0), ...blocksByLayout(below, typography)];
}

class TaggedPage {
  private readonly byMark = new Map<string, Piece[]>();

  constructor(
    pieces: readonly Piece[],
    private readonly typography: Typography,
    private readonly rulings: Rulings | undefined,
  ) {
    for (const piece of pieces) {
      if (piece.mark === undefined) continue;
      const marked = this.byMark.get(piece.mark) ?? [];
      marked.push(piece);
      this.byMark.set(piece.mark, marked);
    }
  }

  piecesIn({ id, children = [] }: Tag): Piece[] {
    return this.byMark.get(id ?? '') ?? children.flatMap((child) => this.piecesIn(child));
  }

  /** `depth` counts the lists around it. */
  blocksIn({ children = [] }: Tag, depth: number): Block[] {
    const blocks: Block[] = [];
    let loose: Tag[] = [];
    const endText = (): void => {
      blocks.push(...blocksByLayout(this.piecesIn({ children: loose }), this.typography));
      loose = [];
    };
    for (const child of children) {
      if (holds(child, blockRoles)) {
        endText();
        blocks.push(...this.blocksOf(child, depth));
      } else loose.push(child);
    }
    endText();
    return blocks;
  }

  private blocksOf(tag: Tag, depth: number): Block[] {
    const { role = '' } = tag;
    if (/^(H\d?|Title)$/.test(role)) return [{ text: heading((Number(role.slice(1)) || 1) + 2, this.textIn(tag)) }];
    if (role === 'Figure') return [{ text: image(tag.alt) }, ...this.blocksIn(tag, depth)];
    if (role === 'LI') return this.itemOf(tag, depth);
    return (role === 'Table' && this.tableOf(tag)) || this.blocksIn(tag, depth);
  }

  private itemOf(item: Tag, depth: number): Block[] {
    const partsOf = (tag: Tag): Tag[] =>
      tag.role !== 'L' && holds(tag, /^L$/) ? (tag.children ?? []).flatMap(partsOf) : [tag];
    const parts = partsOf(item);
    const text = this.textIn({ children: parts.filter(({ role }) => role !== 'L') });
    const lists = parts.filter(({ role }) => role === 'L');
    return [
      asListItem(text, depth) ?? listItem(text, depth),
      ...lists.flatMap((list) => this.blocksIn(list, depth + 1)),
    ];
  }

  private tableOf(table: Tag): Block[] | undefined {
    const rowsIn = (tag: Tag): Tag[] => (tag.role === 'TR' ? [tag] : (tag.children ?? []).flatMap(rowsIn));
    const rows = rowsIn(table).map(({ children = [] }) => children);
    const cells = rows.flat();
    // Such a table only arranges other content.
    if (cells.length <= rows.length || cells.some((cell) => holds(cell, /^(Table|H\d)$/))) return undefined;
    const grid = placeCells(
      rows.map((row) =>
        row.map((cell) => ({ text: this.textIn(cell), columns: cell.colSpan ?? 1, rows: cell.rowSpan ?? 1 })),
      ),
    );
    const isWhole = grid.every((row) => row.length === grid[0]?.length);
    const others = table.children?.filter((child) => !holds(child, /^TR$/));
    return [
      ...this.blocksIn({ children: others }, 0),
      ...(isWhole ? [{ text: markdownTable(grid) }] : this.tableWithGaps(rows)),
    ];
  }

  /** pdf.js leaves out cells that hold nothing, so the others are lined up by their borders or their places. */
  private tableWithGaps(rows: readonly (readonly Tag[])[]): Block[] {
    const { rulings, typography } = this;
    const pieces = this.piecesIn({ children: rows.flat() });
    if (rulings && ruledTables(rulings, pieces, typography).length > 0)
      return blocksByLayout(pieces, typography, rulings);
    const asRun = (cell: Tag): Run[] => {
      const inside = this.piecesIn(cell);
      return inside.length > 0 ? [{ ...joinRuns(inside), text: this.textIn(cell) }] : [];
    };
    return [{ text: alignedTable(rows.map((row) => row.flatMap(asRun))) }];
  }

  private textIn(tag: Tag): string {
    const lines = layersOf(this.piecesIn(tag)).flatMap(linesOf);
    return lines.reduce((text, line) => this.typography.join(text, joinRuns(line).text), '').trim();
  }
}

function holds(tag: Tag, roles: RegExp): boolean {
  return roles.test(tag.role ?? '') || (tag.children ?? []).some((child) => holds(child, roles));
}
