import * as z from 'zod';
import { type Context, defineTool, httpEffect, type Need, type Plan, ToolError } from '../../../sdk/authoring.js';
import { callService } from '../../common/services/call-service.js';
import { bearer, effectOfService, type Service } from '../../common/services/service.js';
import { markUntrusted } from '../../common/untrusted.js';
import { withHeading } from '../pages/readable.js';
import { googleFreshness, runSearch, type SearchEngine, searchInput } from '../search/search.js';
import webSettings from '../web.settings.js';
import { webAddress } from '../web-address.js';

const secret = 'FIRECRAWL_API_KEY';
/** Firecrawl is told to give up first, so that its own reason arrives. */
const workMs = 60_000;
const timeoutMs = workMs + 10_000;

const needs: Need[] = [
  {
    kind: 'secret',
    anyOf: [secret],
    unlessSet: 'web.firecrawl.baseUrl',
    fix: `Store the key with: gezel secret set ${secret}`,
  },
];

const scraped = z.object({
  success: z.literal(true),
  data: z.object({
    markdown: z.string().nullish(),
    metadata: z
      .object({ title: z.union([z.string(), z.array(z.string())]).nullish(), statusCode: z.number().nullish() })
      .default({}),
  }),
});

const found = z.object({
  success: z.literal(true),
  data: z.object({
    web: z
      .array(z.object({ url: z.string(), title: z.string().nullish(), description: z.string().nullish() }))
      .nullish(),
  }),
});

export const firecrawlScrape = defineTool({
  name: 'firecrawl_scrape',
  description:
    'Read a page as Markdown through Firecrawl, which runs its scripts first. It costs credits, so try web_fetch before it.',
  input: z.object({
    url: webAddress,
    wholePage: z.boolean().default(false).describe('Keep the navigation, header and footer'),
    waitMs: z.int().min(0).max(30_000).optional().describe('Extra time for the page to load'),
  }),
  needs,
  // Firecrawl makes the request, but rules about the page's host hold all the same.
  effects: ({ url }) => [httpEffect('GET', url)],
  mayAlso: ['send'],
  plan: async ({ url }, context) => planSpending(context, `read ${new URL(url).href}`),
  async run({ url, wholePage, waitMs }, context) {
    const json = { url, formats: ['markdown'], onlyMainContent: !wholePage, waitFor: waitMs, timeout: workMs };
    const { data } = await callService(context, firecrawl(context), {
      path: '/v2/scrape',
      json,
      answer: scraped,
      timeoutMs,
    });
    const { host } = new URL(url);
    const { title, statusCode } = data.data.metadata;
    if (statusCode && statusCode >= 400)
      throw new ToolError(`${host} answered ${statusCode} to Firecrawl. Check the address.`);
    const markdown = data.data.markdown?.trim();
    if (!markdown) throw new ToolError('Firecrawl found no text on the page. Try wholePage: true, or a waitMs.');
    return markUntrusted(host, withHeading({ title: [title ?? []].flat()[0], markdown }));
  },
});

export const firecrawlSearch = defineTool({
  name: 'firecrawl_search',
  description:
    'Search the web through Firecrawl. Returns a title, domain, snippet and URL for each result. It costs credits, so prefer web_search where that is offered.',
  input: searchInput.omit({ language: true }),
  needs,
  effects: () => [],
  mayAlso: ['send'],
  plan: async ({ query, limit }, context) => planSpending(context, `find up to ${limit} results for: ${query}`),
  run: (search, context) => runSearch(context, searchOn(firecrawl(context)), search),
});

function firecrawl({ settings }: Context): Service {
  return {
    name: 'Firecrawl',
    setting: 'web.firecrawl.baseUrl',
    baseUrl: settings.section(webSettings).firecrawl.baseUrl,
    defaultUrl: 'https://api.firecrawl.dev',
    judgedAs: 'send',
    headers: bearer(settings.secret(secret)),
    secret,
    advise: (status) => (status === 403 ? 'Firecrawl does not serve this site, or not on your plan.' : undefined),
  };
}

function planSpending(context: Context, what: string): Plan {
  return { preview: `Spend Firecrawl credits to ${what}`, effects: [effectOfService(firecrawl(context))] };
}

function searchOn(service: Service): SearchEngine {
  return {
    service,
    async fetchPage(context, search) {
      const { query, limit, country } = search;
      const json = { query, limit, country: country?.toUpperCase(), tbs: googleFreshness(search), timeout: workMs };
      const { data } = await callService(context, service, { path: '/v2/search', json, answer: found, timeoutMs });
      const hits = (data.data.web ?? []).map(({ description, ...hit }) => ({ ...hit, snippet: description }));
      return { hits, hasMore: false };
    },
  };
}
