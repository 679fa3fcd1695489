import type { Element } from '../../markup-tree.js';

const maxInheritance = 20;

/** Whether a property such as bold is there and not switched off. */
export function isOn(property: Element | undefined): boolean {
  return property !== undefined && !/^(0|false|off)$/.test(property.attributes.val ?? '');
}

export class Styles {
  private readonly byId: ReadonlyMap<string | undefined, Element>;

  constructor(styles: Element) {
    this.byId = new Map(styles.children('style').map((style) => [style.attributes.styleId ?? '', style]));
  }

  /** A style, and then those that it is based on. */
  lineage(id: string | undefined): Element[] {
    const styles: Element[] = [];
    let style = this.byId.get(id);
    while (style && styles.length < maxInheritance) {
      styles.push(style);
      style = this.byId.get(style.value('basedOn'));
    }
    return styles;
  }

  /** A value in a paragraph's properties, or else in its style. */
  paragraphValue(paragraph: Element, ...path: string[]): string | undefined {
    const holders = [paragraph, ...this.lineage(paragraph.value('pPr', 'pStyle'))];
    return holders.map((holder) => holder.value('pPr', ...path)).find((value) => value !== undefined);
  }

  runHas(run: Element, property: string): boolean {
    const holders = [run, ...this.lineage(run.value('rPr', 'rStyle'))];
    return isOn(holders.map((holder) => holder.child('rPr', property)).find(Boolean));
  }

  /** Built-in styles keep their English names in every language, whatever their ids are. */
  headingLevel(paragraph: Element): number | undefined {
    const id = paragraph.value('pPr', 'pStyle');
    const name = this.byId.get(id)?.value('name') ?? id ?? '';
    if (/^title$/i.test(name)) return 1;
    const level = Number(
      name.match(/^heading ?(\d)$/i)?.[1] ?? Number(this.paragraphValue(paragraph, 'outlineLvl')) + 1,
    );
    return level >= 1 && level <= 9 ? Math.min(level, 6) : undefined;
  }
}
