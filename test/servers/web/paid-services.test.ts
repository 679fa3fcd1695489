import { expect, test } from 'vitest';
import { gatewayWith } from '../../support/gateway.js';
import { jsonService, Reply } from '../../support/json-service.js';
import { untrustedIn } from './site.js';

const key = 'stand-in-key-0123456789';
const url = 'https://shop.example/teas';
const approving = { args: [], answer: () => ({ action: 'accept', content: { decision: 'once' } }) };

test('a missing key is named, and spending asks even at the free level', async () => {
  const service = await jsonService({});
  const { fails, pending, scratch } = await gatewayWith(
    {},
    { policy: { level: 'free', rules: [{ verdict: 'deny', host: 'banned.example' }] } },
  );
  expect(await fails('firecrawl_scrape', { url })).toContain('gezel secret set FIRECRAWL_API_KEY');
  expect(await fails('data_extract', { url })).toContain('gezel secret set APIFY_TOKEN');

  await scratch.cli(['secret', 'set', 'APIFY_TOKEN'], { input: key });
  scratch.configure('settings.json', { web: { firecrawl: { baseUrl: service.url }, apify: { baseUrl: service.url } } });
  await pending('firecrawl_search', { query: 'tea' });
  for (const tool of ['firecrawl_scrape', 'data_extract']) {
    await pending(tool, { url });
    expect(await fails(tool, { url: 'https://banned.example/' })).toContain('Denied by policy');
  }
  expect(service.requests).toEqual([]);
});

test('Firecrawl scrapes and searches, and a failed request is not paid for twice', async () => {
  const scraped = (markdown, statusCode = 200) => ({
    success: true,
    data: { markdown, metadata: { title: 'Teas', statusCode } },
  });
  const firecrawl = await jsonService({
    'POST /v2/scrape': () => scraped('# Green'),
    'POST /v2/search': ({ json }) => ({
      success: true,
      data: json.query === 'tea' ? { web: [{ url, title: 'Teas', description: 'All' }] } : {},
    }),
  });
  const settings = { web: { firecrawl: { baseUrl: firecrawl.url } } };
  const { ok, fails, questions } = await gatewayWith({}, { ...approving, settings, env: { FIRECRAWL_API_KEY: key } });

  firecrawl.faults.push(new Reply(429, { success: false, error: 'Rate limit exceeded' }, { 'retry-after': '0' }));
  expect(untrustedIn(await ok('firecrawl_scrape', { url, waitMs: 500 }))).toBe('Title: Teas\n\n# Green');
  expect(questions[0].message).toContain(`Spend Firecrawl credits to read ${url}`);
  expect(firecrawl.requests[1].json).toMatchObject({ url, formats: ['markdown'], onlyMainContent: true, waitFor: 500 });
  expect(firecrawl.requests[1].headers.authorization).toBe(`Bearer ${key}`);
  expect(JSON.parse(await ok('firecrawl_search', { query: 'tea', freshness: 'month' })).results).toEqual([
    { title: 'Teas', domain: 'shop.example', snippet: 'All', url },
  ]);
  expect(firecrawl.requests[2].json).toMatchObject({ query: 'tea', limit: 10, tbs: 'qdr:m' });
  expect(await ok('firecrawl_search', { query: 'zzz' })).toContain('found nothing');

  for (const [fault, said] of [
    [new Reply(402, { success: false, error: 'Insufficient credits' }), 'out of credits'],
    [new Reply(500, { success: false, error: 'Engines failed' }), '(Engines failed). It may have gone through'],
    [{ success: false, error: 'DNS resolution failed' }, 'DNS resolution failed'],
    [scraped('Gone', 404), 'shop.example answered 404'],
    [scraped(''), 'found no text'],
  ]) {
    firecrawl.faults.push(fault);
    expect(await fails('firecrawl_scrape', { url })).toContain(said);
  }
});

test('data_extract starts an actor, follows its run and pages through its items', async () => {
  const run = (status, more) => ({ data: { id: 'run1', status, defaultDatasetId: 'set1', ...more } });
  let [statuses, items] = [['RUNNING'], Array.from({ length: 130 }, (_, id) => ({ id }))];
  let isDatasetDown = false;
  const apify = await jsonService({
    'POST /v2/actors/apify~website-content-crawler/runs': () => new Reply(201, run('READY')),
    'GET /v2/actor-runs/run1': () =>
      run(statuses.shift() ?? 'SUCCEEDED', { usageTotalUsd: 0.02, statusMessage: 'Blocked' }),
    'GET /v2/datasets/set1/items': ({ query }) =>
      isDatasetDown
        ? new Reply(403, { error: { type: 'insufficient-permissions', message: 'No access' } })
        : new Reply(200, items.slice(+query.offset, +query.offset + +query.limit), {
            'x-apify-pagination-total': items.length,
          }),
  });
  const settings = { web: { apify: { baseUrl: apify.url } } };
  const options = { ...approving, args: ['--allow', 'network'], settings, env: { APIFY_TOKEN: key } };
  const { ok, fails, questions } = await gatewayWith({}, options);

  apify.faults.push(new Reply(429, { error: { type: 'rate-limit-exceeded', message: 'Slow down' } }));
  const first = JSON.parse(await ok('data_extract', { url, limit: 120, maxChargeUsd: 1 }));
  expect(first).toMatchObject({ runId: 'run1', status: 'SUCCEEDED', costUsd: 0.02, total: 130, nextOffset: 120 });
  expect(first.items).toEqual(items.slice(0, 120));
  expect(apify.requests[1].json).toEqual({ maxCrawlDepth: 0, startUrls: [{ url }] });
  expect(apify.requests[1].query).toEqual({ timeout: '300', maxTotalChargeUsd: '1', maxItems: '120' });
  expect(JSON.parse(await ok('data_extract', { runId: 'run1', offset: 120 })).items).toEqual(items.slice(120));
  expect(questions.map(({ message }) => message)).toEqual([expect.stringContaining('Spend Apify credits')]);

  [statuses, items] = [['FAILED'], []];
  expect(await fails('data_extract', { url })).toContain('ended as FAILED (Blocked), with no items');
  expect(JSON.parse(await ok('data_extract', { url }))).toMatchObject({ total: 0, items: [] });
  isDatasetDown = true;
  expect(await fails('data_extract', { url })).toMatch(/No access.*read it with runId: "run1"/);
  expect(await fails('data_extract', {})).toContain('Give a url');

  statuses = Array(100).fill('RUNNING');
  const controller = new AbortController();
  const cancelling = { signal: controller.signal, onprogress: () => controller.abort() };
  await expect(ok('data_extract', { url }, cancelling)).rejects.toThrow();
  await expect.poll(() => apify.requests.at(-1).url).toBe('/v2/actor-runs/run1/abort');
});
