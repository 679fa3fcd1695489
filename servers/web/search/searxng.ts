import * as z from 'zod';
import { shorten, ToolError } from '../../../sdk/authoring.js';
import { callService } from '../../common/services/call-service.js';
import type { Service } from '../../common/services/service.js';
import type { Search, SearchEngine } from './search.js';

const answer = z.object({
  results: z.array(z.object({ url: z.string().nullish(), title: z.string().nullish(), content: z.string().nullish() })),
  /** Each is an engine's name and what went wrong. */
  unresponsive_engines: z.array(z.array(z.unknown())).default([]),
});

export function searxng(baseUrl: string): SearchEngine {
  const service: Service = {
    name: 'SearXNG',
    setting: 'web.searxng.baseUrl',
    baseUrl: baseUrl.replace(/\/search\/?$/, ''),
    defaultUrl: baseUrl,
    judgedAs: 'network',
    advise: (status) =>
      status === 403
        ? "Add json to search.formats in the instance's settings.yml, or use another instance."
        : undefined,
  };
  return {
    service,
    async fetchPage(context, search, page) {
      const { query, freshness } = search;
      const { data } = await callService(context, service, {
        path: '/search',
        query: { q: query, format: 'json', pageno: page, time_range: freshness, language: localeOf(search) },
        answer,
      });
      const failed = data.unresponsive_engines.map((engine) => engine.join(': ')).join('; ');
      if (page === 1 && data.results.length === 0 && failed)
        throw new ToolError(`SearXNG has no results, and engines failed (${shorten(failed, 400)}). Try again later.`);
      const hits = data.results.map(({ url, title, content }) => ({ url: url ?? '', title, snippet: content }));
      return { hits, hasMore: true };
    },
  };
}

/** SearXNG takes a country only as part of a language. */
function localeOf({ language, country }: Search): string | undefined {
  return language && country && !language.includes('-') ? `${language}-${country.toUpperCase()}` : language;
}
