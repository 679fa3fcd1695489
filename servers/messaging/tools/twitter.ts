import * as z from 'zod';
import { type Context, defineTool, type Plan, type Tool } from '../../../sdk/authoring.js';
import { effectOfService } from '../../common/services/service.js';
import { untrustedFields } from '../../common/untrusted.js';
import { fetchTweets, findUser, twitter, twitterSecrets } from '../twitter-api.js';

const username = z
  .string()
  .regex(/^@?\w{1,15}$/, 'expected a username such as @nasa')
  .transform((name) => name.replace('@', ''));
const cursor = z.string().min(1).max(500).optional().describe("The last reply's nextCursor");

const spendsCredits: Pick<Tool, 'needs' | 'effects' | 'mayAlso'> = {
  needs: [
    {
      kind: 'secret',
      anyOf: twitterSecrets,
      fix: `Store your app's token with: gezel secret set ${twitterSecrets[0]}`,
    },
  ],
  effects: () => [],
  mayAlso: ['send'],
};

export const twitterSearch = defineTool({
  name: 'twitter_search',
  description:
    'Search the last seven days of Twitter (X). The query takes operators such as from:name, lang:en and -is:retweet. Each tweet costs credits.',
  input: z.object({
    query: z.string().trim().min(1).max(512),
    limit: z.int().min(1).max(100).default(10),
    sort: z.enum(['recency', 'relevancy']).default('recency'),
    cursor,
  }),
  ...spendsCredits,
  plan: async ({ query, limit }, context) => planSpending(context, `find ${Math.max(limit, 10)} tweets for: ${query}`),
  async run({ query, limit, sort, cursor }, context) {
    const search = { query, max_results: Math.max(limit, 10), sort_order: sort, next_token: cursor };
    return firstOf(await fetchTweets(context, '/2/tweets/search/recent', search), limit);
  },
});

export const twitterUserTweets = defineTool({
  name: 'twitter_user_tweets',
  description: 'The latest tweets of one Twitter (X) account, newest first. Each tweet costs credits.',
  input: z.object({
    username,
    limit: z.int().min(1).max(100).default(10),
    exclude: z.array(z.enum(['replies', 'retweets'])).default([]),
    cursor,
  }),
  ...spendsCredits,
  plan: async ({ username, limit }, context) =>
    planSpending(context, `read ${Math.max(limit, 5)} tweets of @${username}`),
  async run({ username, limit, exclude, cursor }, context) {
    const { id } = await findUser(context, username);
    const query = { max_results: Math.max(limit, 5), exclude: exclude.join() || undefined, pagination_token: cursor };
    return firstOf(await fetchTweets(context, `/2/users/${encodeURIComponent(id)}/tweets`, query), limit);
  },
});

export const twitterUserInfo = defineTool({
  name: 'twitter_user_info',
  description:
    "A Twitter (X) account's profile: name, bio, location and counts of followers and tweets. It costs credits.",
  input: z.object({ username }),
  ...spendsCredits,
  plan: async ({ username }, context) => planSpending(context, `read the profile of @${username}`),
  async run({ username }, context) {
    const { public_metrics: counts, created_at: createdAt, ...profile } = await findUser(context, username);
    const { followers_count: followers, following_count: following, tweet_count: tweets } = counts;
    return untrustedFields('Twitter', { ...profile, createdAt, followers, following, tweets });
  },
});

function planSpending(context: Context, what: string): Plan {
  return { preview: `Spend Twitter API credits to ${what}`, effects: [effectOfService(twitter(context))] };
}

/** Twitter has a smallest page. Its cursor would skip the tweets that are left out here, so it goes with them. */
function firstOf({ tweets, nextCursor }: Awaited<ReturnType<typeof fetchTweets>>, limit: number): object {
  const page = tweets.length > limit ? { tweets: tweets.slice(0, limit) } : { tweets, nextCursor };
  return untrustedFields('Twitter', page);
}
