import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import type { Context } from '../../sdk/authoring.js';
import { callService } from '../common/services/call-service.js';
import { bearer, type Service } from '../common/services/service.js';
import webSettings from './web.settings.js';

export const apifySecret = 'APIFY_TOKEN';

/** How long Apify holds a request open while the run goes on. */
const pollSeconds = 20;
const pauseMs = 200;
const pageSize = 100;
const finalStatuses = new Set(['SUCCEEDED', 'FAILED', 'TIMED-OUT', 'ABORTED']);

const runAnswer = z.object({
  data: z.object({
    id: z.string(),
    status: z.string(),
    statusMessage: z.string().nullish(),
    defaultDatasetId: z.string(),
    usageTotalUsd: z.number().nullish(),
  }),
});

export type ActorRun = z.output<typeof runAnswer>['data'];

/** Starting a run costs credits, and reading an earlier one does not. */
export function apify({ settings }: Context, judgedAs: Service['judgedAs']): Service {
  return {
    name: 'Apify',
    setting: 'web.apify.baseUrl',
    baseUrl: settings.section(webSettings).apify.baseUrl,
    defaultUrl: 'https://api.apify.com',
    judgedAs,
    headers: bearer(settings.secret(apifySecret)),
    secret: apifySecret,
    // Apify gives no time with a rate limit, and asks for half a second at first.
    waitSeconds: () => 0.5,
  };
}

export async function startRun(
  context: Context,
  service: Service,
  run: { actor: string; input: object; timeout: number; maxItems: number; maxTotalChargeUsd?: number },
): Promise<ActorRun> {
  const { actor, input, ...query } = run;
  const path = `/v2/actors/${actor.replace('/', '~')}/runs`;
  return (await callService(context, service, { path, query, json: input, answer: runAnswer })).data.data;
}

export async function awaitRun(context: Context, service: Service, id: string): Promise<ActorRun> {
  const request = { path: `/v2/actor-runs/${encodeURIComponent(id)}`, query: { waitForFinish: pollSeconds } };
  for (;;) {
    const run = (await callService(context, service, { ...request, answer: runAnswer })).data.data;
    if (finalStatuses.has(run.status)) return run;
    context.progress(`The Apify run ${id} is ${run.status.toLowerCase()}`);
    await sleep(pauseMs, undefined, { signal: context.signal });
  }
}

/** For a call that was cancelled, so that the run stops costing. Should this fail, the run still has its timeout. */
export async function abortRun(context: Context, service: Service, id: string): Promise<void> {
  const path = `/v2/actor-runs/${encodeURIComponent(id)}/abort`;
  await callService(context, service, { path, json: {}, answer: z.unknown(), outlivesCall: true }).catch(() => {});
}

export async function itemsOf(
  context: Context,
  service: Service,
  { defaultDatasetId }: ActorRun,
  { offset, limit }: { offset: number; limit: number },
): Promise<{ items: unknown[]; total: number }> {
  const path = `/v2/datasets/${encodeURIComponent(defaultDatasetId)}/items`;
  const items: unknown[] = [];
  for (;;) {
    const query = { offset: offset + items.length, limit: Math.min(pageSize, limit - items.length), skipHidden: true };
    const { data, headers } = await callService(context, service, { path, query, answer: z.array(z.unknown()) });
    items.push(...data);
    // The total can lag behind the items for a few seconds after a run.
    const total = Math.max(Number(headers['x-apify-pagination-total']) || 0, data.length && offset + items.length);
    if (data.length < query.limit || items.length >= limit) return { items, total };
  }
}
