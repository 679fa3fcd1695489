import * as z from 'zod';
import { type Context, shorten } from '../../../sdk/authoring.js';
import type { Service } from '../../common/services/service.js';
import { untrustedFields } from '../../common/untrusted.js';

const maxPages = 3;
const maxSnippetChars = 600;

export const searchInput = z.object({
  query: z.string().trim().min(1).max(400),
  limit: z.int().min(1).max(20).default(10),
  freshness: z.enum(['day', 'week', 'month', 'year']).optional(),
  country: z
    .string()
    .regex(/^[A-Za-z]{2}$/, 'expected two letters, such as NL')
    .optional(),
  language: z
    .string()
    .regex(/^[A-Za-z]{2,12}(-[A-Za-z]{1,12}){0,2}$/, 'expected a code such as en or pt-BR')
    .optional(),
});

export type Search = z.output<typeof searchInput>;

export interface Hit {
  readonly url: string;
  readonly title?: string | null;
  readonly snippet?: string | null;
}

export interface SearchEngine {
  readonly service: Service;
  /** Its titles and snippets are HTML. */
  readonly givesHtml?: boolean;
  /** `page` counts from 1. */
  fetchPage(context: Context, search: Search, page: number): Promise<{ hits: readonly Hit[]; hasMore: boolean }>;
}

/** Google's way to say it, which services on top of Google pass on. */
export function googleFreshness({ freshness }: Search): string | undefined {
  return freshness && `qdr:${freshness[0]}`;
}

export async function runSearch(context: Context, engine: SearchEngine, search: Search): Promise<object> {
  const byUrl = new Map<string, Hit>();
  for (let page = 1; page <= maxPages && byUrl.size < search.limit; page++) {
    const known = byUrl.size;
    const { hits, hasMore } = await engine.fetchPage(context, search, page);
    for (const hit of hits) if (isWebAddress(hit.url) && !byUrl.has(hit.url)) byUrl.set(hit.url, hit);
    if (!hasMore || byUrl.size === known) break;
  }
  const toText = engine.givesHtml ? (await import('../pages/simple-text.js')).simpleText : (text: string) => text;
  const clean = (text: Hit['title']): string => shorten(toText(text ?? '').replace(/\s+/g, ' '), maxSnippetChars);
  const results = [...byUrl.values()].slice(0, search.limit).map(({ url, title, snippet }) => ({
    title: clean(title),
    domain: new URL(url).hostname,
    snippet: clean(snippet),
    url,
  }));
  if (results.length > 0) return untrustedFields(engine.service.name, { results });
  return { results, note: `${engine.service.name} found nothing. Try fewer or other words.` };
}

function isWebAddress(url: string): boolean {
  return /^https?:/i.test(url) && URL.canParse(url);
}
