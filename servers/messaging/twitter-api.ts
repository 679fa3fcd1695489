import * as z from 'zod';
import { type Context, ToolError } from '../../sdk/authoring.js';
import { callService } from '../common/services/call-service.js';
import { bearer, type Service } from '../common/services/service.js';
import messagingSettings from './messaging.settings.js';

export const twitterSecrets = ['TWITTER_BEARER_TOKEN', 'X_BEARER_TOKEN'] as const;

/** A missing or protected account comes as a success with these. */
const problems = z.array(z.object({ detail: z.string().optional(), title: z.string().optional() })).default([]);
const metrics = z.record(z.string(), z.number()).default({});

const user = z.object({
  id: z.string(),
  name: z.string(),
  username: z.string(),
  description: z.string().optional(),
  location: z.string().optional(),
  url: z.string().optional(),
  created_at: z.string().optional(),
  verified: z.boolean().optional(),
  protected: z.boolean().optional(),
  public_metrics: metrics,
});

const tweet = z.object({
  id: z.string(),
  text: z.string(),
  author_id: z.string().optional(),
  created_at: z.string().optional(),
  /** Holds all of a long post, whose `text` is cut. */
  note_tweet: z.object({ text: z.string() }).optional(),
  public_metrics: metrics,
});

const timeline = z
  .object({
    data: z.array(tweet).optional(),
    includes: z.object({ users: z.array(user).optional() }).optional(),
    meta: z.object({ next_token: z.string().optional() }).optional(),
    errors: problems,
  })
  .refine(({ meta, errors }) => meta !== undefined || errors.length > 0);

export function twitter({ settings }: Context): Service {
  const secret = twitterSecrets.find((name) => settings.secret(name)) ?? twitterSecrets[0];
  return {
    name: 'Twitter',
    setting: 'messaging.twitter.baseUrl',
    baseUrl: settings.section(messagingSettings).twitter.baseUrl,
    defaultUrl: 'https://api.x.com',
    judgedAs: 'send',
    headers: bearer(settings.secret(secret)),
    secret,
    waitSeconds({ headers }) {
      // Where requests remain, it is the monthly cap that was reached.
      if (headers['x-rate-limit-remaining'] !== '0') return undefined;
      const reset = Number(headers['x-rate-limit-reset']);
      return reset > 0 ? Math.max(reset - Date.now() / 1000, 0) : undefined;
    },
  };
}

export async function findUser(context: Context, username: string): Promise<z.output<typeof user>> {
  const { data } = await callService(context, twitter(context), {
    path: `/2/users/by/username/${username}`,
    query: { 'user.fields': 'description,location,url,created_at,verified,protected,public_metrics' },
    answer: z.object({ data: user.optional(), errors: problems }).refine((answer) => answer.data ?? answer.errors[0]),
  });
  if (!data.data) throw refusal(data.errors);
  return data.data;
}

/** One page, since every post that Twitter returns is paid for. */
export async function fetchTweets(
  context: Context,
  path: string,
  query: Readonly<Record<string, string | number | undefined>>,
): Promise<{ tweets: object[]; nextCursor?: string }> {
  const fields = { 'tweet.fields': 'author_id,created_at,note_tweet,public_metrics', expansions: 'author_id' };
  const { data } = await callService(context, twitter(context), {
    path,
    query: { ...query, ...fields },
    answer: timeline,
  });
  if (!data.data && data.errors.length > 0) throw refusal(data.errors);
  const tweets = (data.data ?? []).map(({ id, text, author_id, created_at, note_tweet, public_metrics }) => {
    const author = data.includes?.users?.find((each) => each.id === author_id)?.username;
    return {
      url: `https://x.com/${author ?? 'i'}/status/${id}`,
      author: author && `@${author}`,
      at: created_at,
      // Twitter escapes these three, and nothing else.
      text: (note_tweet?.text ?? text).replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&'),
      likes: public_metrics.like_count,
      retweets: public_metrics.retweet_count,
      replies: public_metrics.reply_count,
    };
  });
  return { tweets, nextCursor: data.meta?.next_token };
}

function refusal([first]: z.output<typeof problems>): ToolError {
  return new ToolError(`Twitter says: ${first?.detail ?? first?.title} Check the username.`, 'not-found');
}
