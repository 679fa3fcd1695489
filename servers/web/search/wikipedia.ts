import * as z from 'zod';
import { callService } from '../../common/services/call-service.js';
import { baseUrlOf, type Service } from '../../common/services/service.js';
import type { SearchEngine } from './search.js';

const answer = z.object({
  pages: z.array(
    z.object({ key: z.string(), title: z.string(), excerpt: z.string().nullish(), description: z.string().nullish() }),
  ),
});

export function wikipedia(language: string, baseUrl: string | undefined): SearchEngine {
  // A wiki's name may have dashes, as in zh-yue, but never a region, as in pt-BR.
  const edition = language.replace(/-[A-Za-z]{2}$/, '').toLowerCase();
  const service: Service = {
    name: 'Wikipedia',
    setting: 'web.wikipedia.baseUrl',
    baseUrl: baseUrl?.replaceAll('{language}', edition),
    defaultUrl: `https://${edition}.wikipedia.org/w`,
    judgedAs: 'network',
  };
  const articles = baseUrlOf(service).endsWith('/w')
    ? baseUrlOf(service).replace(/w$/, 'wiki/')
    : `${baseUrlOf(service)}/index.php?title=`;
  return {
    service,
    givesHtml: true,
    async fetchPage(context, { query, limit }) {
      const request = { path: '/rest.php/v1/search/page', query: { q: query, limit }, answer };
      const { data } = await callService(context, service, request);
      const hits = data.pages.map(({ key, title, excerpt, description }) => ({
        url: articles + encodeURIComponent(key).replace(/%2F|%3A/g, decodeURIComponent),
        title,
        snippet: [description, excerpt].filter(Boolean).join(': '),
      }));
      return { hits, hasMore: false };
    },
  };
}
