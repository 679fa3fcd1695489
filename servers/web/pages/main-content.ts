import { isHidden } from '../../common/convert/html-inline.js';
import { Element } from '../../common/convert/markup-tree.js';

const chromeRoles = new Set(['navigation', 'banner', 'contentinfo', 'search', 'dialog', 'alertdialog', 'menubar']);
/** A whole class name or id, for pages from before HTML had elements for these. */
const chromeName =
  /^(site-|page-|global-|main-|top-)?(nav|navbar|navigation|menu|sidebar|footer|masthead|breadcrumbs?|ads?|advertisement|skip-link|cookies?[-_]?(banner|notice|consent|bar))$/i;
/** Less than this share of the page's text, and the landmark is not where the content is. */
const leastMainShare = 0.2;

/**
 * A page without the site around it. It errs towards keeping, since a reader cannot tell what is missing: comments,
 * lists of links and notes in the margin all stay. Nothing comes back if there is nothing to leave out.
 */
export function mainContent(page: Element): Element | undefined {
  const pageChars = visibleChars(page);
  const pruned = withoutChrome(page, pageChars / 2, false);
  const prunedChars = visibleChars(pruned);
  const landmark = Object.assign(new Element(''), { nodes: landmarksIn(pruned) });
  const content = visibleChars(landmark) > prunedChars * leastMainShare ? landmark : pruned;
  const keptChars = visibleChars(content);
  return keptChars > 0 && keptChars < pageChars ? content : undefined;
}

function withoutChrome(element: Element, mostChars: number, isInContent: boolean): Element {
  const copy = new Element(element.name, element.attributes);
  const holdsContent = isInContent || element.name === 'article' || isMain(element);
  for (const node of element.nodes) {
    if (typeof node === 'string') copy.nodes.push(node);
    else if (!isChrome(node, mostChars, holdsContent)) copy.nodes.push(withoutChrome(node, mostChars, holdsContent));
  }
  return copy;
}

function isChrome(element: Element, mostChars: number, isInContent: boolean): boolean {
  const { name, attributes } = element;
  const isMarked = name === 'nav' || name === 'dialog' || chromeRoles.has(attributes.role ?? '');
  if (isMarked) return landmarksIn(element).length === 0;
  if (isInContent) return false;
  const names = `${attributes.id ?? ''} ${attributes.class ?? ''}`.split(/\s+/);
  const isNamed =
    name === 'footer' || (/^(div|ul|td|aside)$/.test(name) && names.some((each) => chromeName.test(each)));
  // A name is only a hint: layouts also put `sidebar` on the box around everything.
  return isNamed && visibleChars(element) < mostChars && landmarksIn(element).length === 0;
}

function isMain({ name, attributes }: Element): boolean {
  return name === 'main' || attributes.role === 'main';
}

function landmarksIn(element: Element): Element[] {
  return element.children().flatMap((child) => (isHidden(child) ? [] : isMain(child) ? [child] : landmarksIn(child)));
}

function visibleChars(node: Element | string): number {
  if (typeof node === 'string') return node.trim().length;
  return isHidden(node) ? 0 : node.nodes.reduce((total, child) => total + visibleChars(child), 0);
}
