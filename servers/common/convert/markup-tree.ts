import { type Handler, Parser } from 'htmlparser2';
import { limits } from './limits.js';
import { damaged, tooLarge } from './unreadable.js';

/** Deeper elements become siblings, so that walking a tree cannot exhaust the stack. */
const maxTreeDepth = 256;
/** The parser's own work grows with the square of the depth. */
const maxOpenElements = 20_000;

export type Attributes = Readonly<Record<string, string | undefined>>;

/** An XML or HTML element. Names have no namespace prefix, since each writer picks its own. */
export class Element {
  readonly nodes: (Element | string)[] = [];

  constructor(
    readonly name: string,
    readonly attributes: Attributes = {},
  ) {}

  get text(): string {
    return this.nodes.map((node) => (typeof node === 'string' ? node : node.text)).join('');
  }

  children(name?: string): Element[] {
    return this.nodes.filter((node): node is Element => typeof node !== 'string' && (!name || node.name === name));
  }

  /** Follows a path of child names. */
  child(...path: string[]): Element | undefined {
    let reached: Element | undefined = this;
    for (const name of path)
      reached = reached?.nodes.find((node): node is Element => typeof node !== 'string' && node.name === name);
    return reached;
  }

  /** The `val` attribute at a path, which is how Office writes most properties. */
  value(...path: string[]): string | undefined {
    return this.child(...path)?.attributes.val;
  }

  /** The outermost descendants of this name, in order. */
  find(name: string): Element[] {
    return this.children().flatMap((child) => (child.name === name ? [child] : child.find(name)));
  }
}

export interface MarkupListener {
  open(name: string, attributes: Attributes): void;
  text(text: string): void;
  close(name: string): void;
}

/** Reads markup without keeping it. No DTD is followed, so no entity can expand or name a file. */
export function scanMarkup(source: string, language: 'xml' | 'html', listener: MarkupListener): void {
  const isXml = language === 'xml';
  let depth = 0;
  const handler: Partial<Handler> = {
    onopentag(name, attributes) {
      if (++depth > maxOpenElements) throw tooLarge(`its elements nest more than ${maxOpenElements} deep`);
      if (isXml) listener.open(localName(name), withLocalNames(attributes));
      else listener.open(name, attributes);
    },
    ontext: (text) => listener.text(text),
    onclosetag(name) {
      depth--;
      listener.close(isXml ? localName(name) : name);
    },
  };
  const parser = new Parser(handler, { xmlMode: isXml });
  parser.write(source);
  if (isXml && depth > 0) throw damaged('its XML breaks off');
  parser.end();
}

/** A nameless element that holds the top-level nodes. */
export function parseMarkup(source: string, language: 'xml' | 'html'): Element {
  const root = new Element('');
  const open = [root];
  let elements = 0;
  const parent = (): Element => open[Math.min(open.length - 1, maxTreeDepth)] ?? root;
  scanMarkup(source, language, {
    open(name, attributes) {
      if (++elements > limits.elements) throw tooLarge(`it has more than ${limits.elements} elements`);
      const element = new Element(name, attributes);
      parent().nodes.push(element);
      open.push(element);
    },
    text: (text) => void (open.at(-1) ?? root).nodes.push(text),
    close: () => void open.pop(),
  });
  return root;
}

function localName(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

/** Of `id` and `r:id` on one element, the prefixed one is kept: it is the link to another part. */
function withLocalNames(attributes: Record<string, string>): Attributes {
  for (const name in attributes) {
    if (name.includes(':') && !name.startsWith('xmlns')) attributes[localName(name)] = attributes[name] ?? '';
  }
  return attributes;
}
