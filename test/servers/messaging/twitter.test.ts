import { expect, test } from 'vitest';
import { connect, gatewayWith } from '../../support/gateway.js';
import { jsonService, Reply } from '../../support/json-service.js';

const env = { TWITTER_BEARER_TOKEN: 'stand-in-token-0123456789' };
const user = {
  id: '11',
  name: 'Tea House',
  username: 'tea',
  description: 'Leaves',
  public_metrics: { followers_count: 9 },
};

function page(size, from, last) {
  const data = Array.from({ length: size }, (_, index) => ({
    id: String(from + index),
    text: 'Cut…',
    note_tweet: { text: 'Tea &amp; cake' },
    author_id: '11',
    public_metrics: { like_count: 3 },
  }));
  return { data, includes: { users: [user] }, meta: { result_count: size, next_token: last ? undefined : 'page2' } };
}

test('tweets and profiles are read once the user agrees to the cost', async () => {
  const sized =
    (least, token) =>
    ({ query }) => {
      if (query.max_results < least) return new Reply(400, { errors: [{ message: 'max_results is too small' }] });
      return query.query === 'nothing'
        ? { meta: { result_count: 0 } }
        : page(+query.max_results, query[token] ? 100 : 0, query[token]);
    };
  const api = await jsonService({
    'GET /2/users/by/username/tea': () => ({ data: user }),
    'GET /2/users/by/username/nobody': () => ({
      errors: [{ title: 'Not Found Error', detail: 'Could not find user with username: [nobody].' }],
    }),
    'GET /2/users/11/tweets': sized(5, 'pagination_token'),
    'GET /2/tweets/search/recent': sized(10, 'next_token'),
  });
  const settings = { messaging: { twitter: { baseUrl: api.url } } };
  const { fails: failsWithoutKey, scratch } = await gatewayWith({}, { settings, policy: { level: 'free' } });
  expect(await failsWithoutKey('twitter_search', { query: 'tea' })).toContain('gezel secret set TWITTER_BEARER_TOKEN');
  const answer = () => ({ action: 'accept', content: { decision: 'once' } });
  const { ok, fails, questions } = await connect(scratch, [], { env, answer });
  const json = async (tool, args) => JSON.parse(await ok(tool, args));

  const found = await json('twitter_search', { query: '#tea -is:retweet' });
  expect(found.tweets[0]).toEqual({ url: 'https://x.com/tea/status/0', author: '@tea', text: 'Tea & cake', likes: 3 });
  expect(api.requests[0].query).toMatchObject({
    query: '#tea -is:retweet',
    max_results: '10',
    expansions: 'author_id',
  });
  expect(api.requests[0].headers.authorization).toBe(`Bearer ${env.TWITTER_BEARER_TOKEN}`);
  expect((await json('twitter_search', { query: 'tea', cursor: found.nextCursor, limit: 2 })).tweets).toMatchObject([
    { url: 'https://x.com/tea/status/100' },
    { url: 'https://x.com/tea/status/101' },
  ]);
  expect((await json('twitter_search', { query: 'nothing' })).tweets).toEqual([]);
  expect(await json('twitter_user_info', { username: '@tea' })).toMatchObject({ name: 'Tea House', followers: 9 });
  const timeline = await json('twitter_user_tweets', {
    username: 'tea',
    limit: 3,
    exclude: ['replies'],
    cursor: 'page2',
  });
  expect(timeline.tweets).toHaveLength(3);
  expect(api.requests.at(-1).query).toMatchObject({ exclude: 'replies', pagination_token: 'page2' });
  expect(questions.map(({ message }) => message)).toEqual(
    Array(5).fill(expect.stringContaining('Spend Twitter API credits')),
  );

  expect(await fails('twitter_user_tweets', { username: 'nobody' })).toContain('Could not find user');
  expect(await fails('twitter_user_info', { username: '../tea' })).toContain('expected a username');
  const limits = { 'x-rate-limit-remaining': 0, 'x-rate-limit-reset': Math.floor(Date.now() / 1000) + 600 };
  api.faults.push(new Reply(429, { detail: 'Too Many Requests' }, limits), new Reply(401, { detail: 'Unauthorized' }));
  expect(await fails('twitter_search', { query: 'tea' })).toContain('try again in 10 min');
  expect(await fails('twitter_search', { query: 'tea' })).toContain('gezel secret set TWITTER_BEARER_TOKEN');
});
