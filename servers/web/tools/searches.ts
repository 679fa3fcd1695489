import * as z from 'zod';
import { type Context, defineTool, type Plan, ToolError } from '../../../sdk/authoring.js';
import { effectOfService } from '../../common/services/service.js';
import { brave, braveSecret } from '../search/brave.js';
import { runSearch, type SearchEngine, searchInput } from '../search/search.js';
import { searxng } from '../search/searxng.js';
import { serper, serperSecret } from '../search/serper.js';
import { wikipedia } from '../search/wikipedia.js';
import webSettings, { searchEngines } from '../web.settings.js';

export const webSearch = defineTool({
  name: 'web_search',
  description:
    'Search the web. Returns a title, domain, snippet and URL for each result; read one with web_fetch, and cite its URL.',
  input: searchInput,
  needs: [
    {
      kind: 'secret',
      anyOf: [braveSecret, serperSecret],
      unlessSet: 'web.searxng.baseUrl',
      fix: 'Store a key with gezel secret set, or name a SearXNG instance as web.searxng.baseUrl in settings.json.',
    },
  ],
  effects: () => [],
  mayAlso: ['network'],
  plan: async ({ query }, context) => planSearch(chosenEngine(context), query),
  run: (search, context) => runSearch(context, chosenEngine(context), search),
});

export const wikipediaSearch = defineTool({
  name: 'wikipedia_search',
  description:
    "Search Wikipedia's articles, with no key. Returns a title, domain, snippet and URL for each; read one with web_fetch.",
  input: z.object({
    query: searchInput.shape.query,
    limit: searchInput.shape.limit,
    language: searchInput.shape.language.unwrap().default('en'),
  }),
  effects: () => [],
  mayAlso: ['network'],
  plan: async ({ query, language }, context) => planSearch(wikipediaIn(context, language), query),
  run: (search, context) => runSearch(context, wikipediaIn(context, search.language), search),
});

function planSearch({ service }: SearchEngine, query: string): Plan {
  return { preview: `Search ${service.name} for: ${query}`, effects: [effectOfService(service)] };
}

function wikipediaIn({ settings }: Context, language: string): SearchEngine {
  return wikipedia(language, settings.section(webSettings).wikipedia.baseUrl);
}

function chosenEngine({ settings }: Context): SearchEngine {
  const web = settings.section(webSettings);
  const [braveKey, serperKey] = [braveSecret, serperSecret].map((name) => settings.secret(name)?.trim());
  const engines = {
    searxng: web.searxng.baseUrl && searxng(web.searxng.baseUrl),
    brave: braveKey && brave(braveKey, web.brave.baseUrl),
    serper: serperKey && serper(serperKey, web.serper.baseUrl),
  };
  const name = web.searchEngine ?? searchEngines.find((each) => engines[each]) ?? 'brave';
  const engine = engines[name];
  if (engine) return engine;
  const fix =
    name === 'searxng'
      ? 'Set web.searxng.baseUrl in settings.json.'
      : `Store its key with: gezel secret set ${name === 'brave' ? braveSecret : serperSecret}`;
  throw new ToolError(`The search engine ${name} is not set up. ${fix}`, 'not-found');
}
