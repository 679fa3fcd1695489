import * as z from 'zod';
import type { NetResponse } from '../../../sdk/authoring.js';
import { callService } from '../../common/services/call-service.js';
import { keyAdvice } from '../../common/services/failures.js';
import type { Service } from '../../common/services/service.js';
import type { SearchEngine } from './search.js';

export const braveSecret = 'BRAVE_API_KEY';

/** Where Brave's code for a language is not the usual one. */
const languages = new Map(Object.entries({ ja: 'jp', no: 'nb', pt: 'pt-br', zh: 'zh-hans', 'zh-tw': 'zh-hant' }));
const languagesWithRegion = new Set(['en-gb', 'pt-br', 'pt-pt', 'zh-hans', 'zh-hant']);

const answer = z.object({
  query: z.object({ more_results_available: z.boolean().nullish() }),
  web: z
    .object({ results: z.array(z.object({ url: z.string(), title: z.string(), description: z.string().nullish() })) })
    .nullish(),
});

export function brave(key: string, baseUrl: string | undefined): SearchEngine {
  const service: Service = {
    name: 'Brave Search',
    setting: 'web.brave.baseUrl',
    baseUrl,
    defaultUrl: 'https://api.search.brave.com',
    judgedAs: 'network',
    headers: { 'x-subscription-token': key },
    secret: braveSecret,
    waitSeconds,
    advise(status, reason) {
      if (status !== 422) return undefined;
      return /token/i.test(reason)
        ? keyAdvice(braveSecret)
        : 'Use at most 50 words, or leave out country and language.';
    },
  };
  return {
    service,
    givesHtml: true,
    async fetchPage(context, { query, limit, freshness, country, language }, page) {
      const { data } = await callService(context, service, {
        path: '/res/v1/web/search',
        query: {
          q: query,
          count: limit,
          offset: page - 1,
          freshness: freshness && `p${freshness[0]}`,
          country: country?.toUpperCase(),
          search_lang: language && languageCode(language.toLowerCase()),
        },
        answer,
      });
      const hits = (data.web?.results ?? []).map(({ description, ...hit }) => ({ ...hit, snippet: description }));
      return { hits, hasMore: data.query.more_results_available === true };
    },
  };
}

function languageCode(language: string): string {
  if (languagesWithRegion.has(language)) return language;
  const [bare = language] = language.split('-');
  return languages.get(language) ?? languages.get(bare) ?? bare;
}

/** Each header lists a value for every window, such as the second and the month. */
function waitSeconds({ headers }: NetResponse): number | undefined {
  const valuesOf = (name: string): number[] => headers[name]?.split(',').map(Number) ?? [];
  const [limits, remaining] = [valuesOf('x-ratelimit-limit'), valuesOf('x-ratelimit-remaining')];
  // A limit of 0 stands for none.
  const waits = valuesOf('x-ratelimit-reset').filter(
    (_wait, window) => remaining[window] === 0 && limits[window] !== 0,
  );
  return waits.length > 0 ? Math.max(...waits) : undefined;
}
