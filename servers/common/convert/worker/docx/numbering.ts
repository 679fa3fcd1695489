import type { Element } from '../../markup-tree.js';
import { numeral } from '../office/numerals.js';
import type { Styles } from './styles.js';

const deepestLevel = 8;

export interface ListPlace {
  readonly depth: number;
  /** As Word shows it: `2.1`, `(a)`. A bullet has none. */
  readonly label: string;
}

/** Word stores no list or heading numbers, so this counts them. Ask about each paragraph once, in order. */
export class Numbering {
  private readonly lists: ReadonlyMap<string | undefined, Element>;
  private readonly definitions: ReadonlyMap<string | undefined, Element>;
  /** Lists with one definition count on from each other, unless one says to start again. */
  private readonly counters = new Map<Element, (number | undefined)[]>();
  private readonly restarted = new Set<Element>();

  constructor(
    numbering: Element,
    private readonly styles: Styles,
  ) {
    this.lists = new Map(numbering.children('num').map((list) => [list.attributes.numId ?? '', list]));
    this.definitions = new Map(numbering.children('abstractNum').map((one) => [one.attributes.abstractNumId, one]));
  }

  next(paragraph: Element): ListPlace | undefined {
    const list = this.lists.get(this.styles.paragraphValue(paragraph, 'numPr', 'numId'));
    const definition = list && this.definitionOf(list);
    if (!list || !definition) return undefined;
    const depth = this.depthOf(paragraph, definition);
    const levelAt = (index: number): Element | undefined =>
      atLevel(list, 'lvlOverride', index)?.child('lvl') ?? atLevel(definition, 'lvl', index);
    const startAt = (index: number): number =>
      Number(atLevel(list, 'lvlOverride', index)?.value('startOverride') ?? levelAt(index)?.value('start')) || 0;

    const counters = this.counters.get(definition) ?? [];
    this.counters.set(definition, counters);
    const override = atLevel(list, 'lvlOverride', depth);
    if (override?.child('startOverride') && !this.restarted.has(override)) {
      this.restarted.add(override);
      counters[depth] = undefined;
    }
    for (let outer = 0; outer < depth; outer++) counters[outer] ??= startAt(outer);
    counters[depth] = (counters[depth] ?? startAt(depth) - 1) + 1;
    for (let inner = depth + 1; inner < counters.length; inner++)
      if (levelAt(inner)?.value('lvlRestart') !== '0') counters[inner] = undefined;

    const level = levelAt(depth);
    if (!level || level.value('numFmt') === 'bullet') return { depth, label: '' };
    const label = (level.value('lvlText') ?? '').replace(/%(\d)/g, (_, digit) => {
      const index = Number(digit) - 1;
      const format = level.child('isLgl') ? undefined : levelAt(index)?.value('numFmt');
      return numeral(counters[index] ?? startAt(index), format ?? 'decimal');
    });
    return label.trim() ? { depth, label: label.trim() } : undefined;
  }

  /** A definition can stand for the one that a numbering style holds. */
  private definitionOf(list: Element): Element | undefined {
    const definition = this.definitions.get(list.value('abstractNumId'));
    const [style] = this.styles.lineage(definition?.value('numStyleLink'));
    const linked = this.lists.get(style?.value('pPr', 'numPr', 'numId'));
    return (linked && this.definitions.get(linked.value('abstractNumId'))) ?? definition;
  }

  private depthOf(paragraph: Element, definition: Element): number {
    const style = paragraph.value('pPr', 'pStyle');
    const ofStyle =
      style && definition.children('lvl').find((level) => level.value('pStyle') === style)?.attributes.ilvl;
    const depth =
      paragraph.value('pPr', 'numPr', 'ilvl') ?? ofStyle ?? this.styles.paragraphValue(paragraph, 'numPr', 'ilvl');
    return Math.max(0, Math.min(Math.trunc(Number(depth)) || 0, deepestLevel));
  }
}

function atLevel(holder: Element, name: string, index: number): Element | undefined {
  return holder.children(name).find(({ attributes }) => Number(attributes.ilvl) === index);
}
