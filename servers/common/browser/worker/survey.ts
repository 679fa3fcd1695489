/** The little of the DOM that the survey uses. Its own types would become global for all of the source. */
interface Box {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

interface Element {
  readonly localName: string;
  readonly id: string;
  readonly classList: Iterable<string>;
  readonly parentElement: Element | null;
  readonly childNodes: Iterable<{ readonly nodeName: string; readonly textContent: string }>;
  readonly clientWidth: number;
  readonly scrollWidth: number;
  getBoundingClientRect(): Box;
  checkVisibility(options: object): boolean;
  closest(selector: string): Element | null;
}

interface Pen {
  fillStyle: string;
  clearRect(...box: number[]): void;
  fillRect(...box: number[]): void;
  getImageData(...box: number[]): { data: Iterable<number> };
}

type StyleName = 'overflowX' | 'overflowY' | 'position' | 'textOverflow' | 'opacity' | 'clipPath';
declare const getComputedStyle: (
  element: Element,
) => Record<StyleName | 'fontSize' | 'fontWeight' | 'webkitTextFillColor', string>;
declare const OffscreenCanvas: new (...size: number[]) => { getContext(kind: '2d', options: object): Pen };
declare const scrollTo: (options: object) => void;
declare const document: {
  readonly documentElement: Element;
  readonly body: Element | null;
  querySelectorAll(selector: string): Iterable<Element>;
  createRange(): { selectNodeContents(node: unknown): void; getClientRects(): Iterable<Box> };
};

export interface TextRun {
  readonly element: string;
  readonly text: string;
  /** What is visible of its first line. */
  readonly box: Box;
  /** Red, green and blue, and alpha from 0 to 1. */
  readonly color: readonly number[];
  readonly pixels: number;
  readonly weight: number;
}

export interface Survey {
  readonly layout: readonly string[];
  readonly runs: readonly TextRun[];
}

/** Runs in the page, so it can use nothing from outside its own body. */
export function surveyPage(): Survey {
  const maxElements = 20_000;
  const root = document.documentElement;
  const width = root.clientWidth;
  const pen = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  const layout: string[] = [];
  const runs: TextRun[] = [];

  function nameOf({ localName, id, classList }: Element): string {
    return id ? `${localName}#${id}` : [localName, ...[...classList].slice(0, 2)].join('.');
  }

  /** The element and those around it, but for the two whose overflow is the window's. */
  function lineage(element: Element | null): Element[] {
    return !element || element === document.body || element === root
      ? []
      : [element, ...lineage(element.parentElement)];
  }

  function clipped(box: Box, element: Element): Box {
    const { overflowX, overflowY } = getComputedStyle(element);
    if (overflowX === 'visible' && overflowY === 'visible') return box;
    const frame = element.getBoundingClientRect();
    return {
      left: Math.max(box.left, frame.left),
      top: Math.max(box.top, frame.top),
      right: Math.min(box.right, frame.right),
      bottom: Math.min(box.bottom, frame.bottom),
    };
  }

  /** A canvas turns any way of writing a colour into sRGB. */
  function colorOf(element: Element): number[] {
    pen.clearRect(0, 0, 1, 1);
    pen.fillStyle = getComputedStyle(element).webkitTextFillColor;
    pen.fillRect(0, 0, 1, 1);
    const [red = 0, green = 0, blue = 0, alpha = 0] = pen.getImageData(0, 0, 1, 1).data;
    const opacity = lineage(element).reduce((product, outer) => product * Number(getComputedStyle(outer).opacity), 1);
    return [red, green, blue, (alpha / 255) * opacity];
  }

  function noteOverhang(element: Element): void {
    const { right } = element.getBoundingClientRect();
    const outer = lineage(element.parentElement);
    const isOutermost = outer.every((parent) => parent.getBoundingClientRect().right <= width + 1);
    const isHeldIn = outer.some((parent) => getComputedStyle(parent).overflowX !== 'visible');
    if (right > width + 1 && isOutermost && !isHeldIn && getComputedStyle(element).position !== 'fixed')
      layout.push(`${nameOf(element)} reaches ${Math.round(right - width)} px past the right edge.`);
  }

  function noteText(element: Element, node: { textContent: string }): void {
    const range = document.createRange();
    range.selectNodeContents(node);
    const lines = [...range.getClientRects()];
    const [first, last] = [lines[0], lines.at(-1)];
    if (!first || !last) return;
    const box = lineage(element).reduce(clipped, first);
    const style = getComputedStyle(element);
    // Such text is meant for screen readers, or lies in a pane that is scrolled away.
    if (box.right - box.left < 3 || box.bottom - box.top < 3 || box.right < 0 || style.clipPath !== 'none') return;

    const text = node.textContent.trim().replace(/\s+/g, ' ').slice(0, 40);
    const holder = [...lineage(element), root].find((outer) => outer.clientWidth > 0) ?? root;
    const frame = holder.getBoundingClientRect();
    const { overflowX, overflowY, textOverflow } = getComputedStyle(holder);
    const tooWide = Math.round(Math.max(...lines.map(({ right }) => right)) - frame.right);
    const isTooTall = (last.top + last.bottom) / 2 > frame.bottom;
    const says = `"${text}" in ${nameOf(holder)}`;
    if (tooWide > 2 && overflowX === 'visible') layout.push(`${says} spills ${tooWide} px out of its box.`);
    else if (tooWide > 2 && /hidden|clip/.test(overflowX) && textOverflow !== 'ellipsis')
      layout.push(`${says} is cut off by ${tooWide} px.`);
    else if (isTooTall && holder !== root && !/auto|scroll/.test(overflowY))
      layout.push(`${says} ${overflowY === 'visible' ? 'spills out of' : 'is cut off at'} the bottom of its box.`);

    if (element.closest(':disabled, [aria-disabled=true]')) return;
    const { left, top, right, bottom } = box;
    const font = { pixels: Number.parseFloat(style.fontSize), weight: Number(style.fontWeight) };
    runs.push({ element: nameOf(element), text, box: { left, top, right, bottom }, color: colorOf(element), ...font });
  }

  scrollTo({ left: 0, top: 0, behavior: 'instant' });
  const overhang = Math.max(root.scrollWidth, document.body?.scrollWidth ?? 0) - width;
  if (overhang > 1) layout.push(`The page is ${overhang} px wider than the window.`);
  for (const element of [...document.querySelectorAll('body, body *:not(svg *)')].slice(0, maxElements)) {
    if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) continue;
    if (overhang > 1) noteOverhang(element);
    for (const node of element.childNodes)
      if (node.nodeName === '#text' && node.textContent.trim()) noteText(element, node);
  }
  return { layout, runs };
}
