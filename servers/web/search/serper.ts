import * as z from 'zod';
import { callService } from '../../common/services/call-service.js';
import type { Service } from '../../common/services/service.js';
import { googleFreshness, type SearchEngine } from './search.js';

export const serperSecret = 'SERPER_API_KEY';

/** Google gives no more at a time. */
const pageSize = 10;

const answer = z.object({
  searchParameters: z.object({}),
  organic: z
    .array(z.object({ link: z.string(), title: z.string().nullish(), snippet: z.string().nullish() }))
    .default([]),
});

export function serper(key: string, baseUrl: string | undefined): SearchEngine {
  const service: Service = {
    name: 'Serper',
    setting: 'web.serper.baseUrl',
    baseUrl,
    defaultUrl: 'https://google.serper.dev',
    judgedAs: 'network',
    headers: { 'x-api-key': key },
    secret: serperSecret,
  };
  return {
    service,
    async fetchPage(context, search, page) {
      const { query, country, language } = search;
      const json = {
        q: query,
        page,
        gl: country?.toLowerCase(),
        hl: language?.toLowerCase(),
        tbs: googleFreshness(search),
      };
      const { data } = await callService(context, service, { path: '/search', json, answer, repeatable: true });
      const hits = data.organic.map(({ link, ...hit }) => ({ ...hit, url: link }));
      // A first page often has a result or two less, which is not worth another credit.
      return { hits, hasMore: search.limit > page * pageSize };
    },
  };
}
