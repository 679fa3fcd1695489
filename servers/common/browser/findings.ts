import type { Refusal } from '../../../sdk/page-proxy.js';
import { count, shorten } from '../../../sdk/wording.js';
import type { PageProblem } from './jobs.js';
import { isLocalUrl, localOrigin } from './local-site.js';

const maxListed = 10;
const maxLineChars = 400;

/** A heading with its items, or nothing where there are none. */
export function listed(heading: string, items: readonly string[]): string[] {
  const distinct = [...new Set(items)];
  if (distinct.length === 0) return [];
  const lines = distinct.slice(0, maxListed).map((item) => shorten(item.replace(/\s+/g, ' '), maxLineChars));
  const more = distinct.length > maxListed ? [`and ${distinct.length - maxListed} more`] : [];
  return [`${heading}:`, ...[...lines, ...more].map((line) => `- ${line}`)];
}

/** With local files under their workspace paths. */
export function plainPaths(text: string): string {
  return text.replaceAll(`${localOrigin}/`, '');
}

/** The page's own faults: those that a refusal does not explain. */
export function pageErrors(problems: readonly PageProblem[], refusals: readonly Refusal[]): string[] {
  const refused = new Set(refusals.map(({ url }) => url));
  return problems.filter(({ resource = '' }) => !refused.has(resource)).map(({ text }) => plainPaths(text));
}

/** A line for each site and cause. */
export function describeRefusals(refusals: readonly Refusal[]): string[] {
  const requests = new Map<string, number>();
  for (const { url, reason } of refusals) {
    const where = isLocalUrl(url) || !URL.canParse(url) ? plainPaths(url) : new URL(url).host;
    const line = `${where}: ${reason}`;
    requests.set(line, (requests.get(line) ?? 0) + 1);
  }
  return [...requests].map(([line, times]) => (times > 1 ? `${line} (${count(times, 'request')})` : line));
}
