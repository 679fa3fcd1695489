import * as z from 'zod';
import { defineSettings } from '../../sdk/authoring.js';
import { baseUrlSetting } from '../common/services/service.js';

export const searchEngines = ['searxng', 'brave', 'serper'] as const;

const service = (description: string) => z.strictObject({ baseUrl: baseUrlSetting(description) }).prefault({});

export default defineSettings(
  'web',
  z
    .strictObject({
      extractMs: z
        .int()
        .min(1)
        .max(60_000)
        .default(10_000)
        .describe('How long a page may take to become Markdown, before its plain text is given instead'),
      searchEngine: z
        .enum(searchEngines)
        .optional()
        .describe('What `web_search` uses. The default is the first of these that is set up'),
      searxng: service('Your SearXNG instance, with `json` among its `search.formats`'),
      brave: service('The default is `https://api.search.brave.com`'),
      serper: service('The default is `https://google.serper.dev`'),
      wikipedia: service("The folder of a MediaWiki's `rest.php`. The default is `https://{language}.wikipedia.org/w`"),
      firecrawl: service('The default is `https://api.firecrawl.dev`. Your own instance may do without a key'),
      apify: service('The default is `https://api.apify.com`'),
    })
    .prefault({}),
);
