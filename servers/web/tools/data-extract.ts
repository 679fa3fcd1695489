import * as z from 'zod';
import { type Context, defineTool, httpEffect, messageOf, ToolError } from '../../../sdk/authoring.js';
import { effectOfService, type Service } from '../../common/services/service.js';
import { untrustedFields } from '../../common/untrusted.js';
import { type ActorRun, abortRun, apify, apifySecret, awaitRun, itemsOf, startRun } from '../apify.js';
import { webAddress } from '../web-address.js';

const defaultActor = 'apify/website-content-crawler';
/** For a run to wait its turn, and for its items to be read. */
const marginSeconds = 120;

const input = z.object({
  url: webAddress.optional().describe("Becomes the actor's startUrls"),
  actor: z
    .string()
    .regex(/^\w[\w.-]{0,99}([/~][\w.-]{1,100})?$/, 'expected an id, or owner/name')
    .default(defaultActor),
  input: z.record(z.string(), z.unknown()).default({}).describe("The actor's own input"),
  limit: z.int().min(1).max(1000).default(20),
  timeoutSeconds: z.int().min(10).max(3600).default(300),
  maxChargeUsd: z.number().positive().optional().describe('For actors that charge by the event'),
  runId: z
    .string()
    .regex(/^\w{1,64}$/)
    .optional()
    .describe('Read an earlier run instead of starting one'),
  offset: z.int().min(0).default(0),
});

type Extraction = z.output<typeof input>;

export const dataExtract = defineTool({
  name: 'data_extract',
  description:
    'Run an Apify actor (a hosted scraper) on a URL and return its items. The default actor reads that one page. A run costs credits, so try web_fetch first.',
  input,
  needs: [{ kind: 'secret', anyOf: [apifySecret], fix: `Store it with: gezel secret set ${apifySecret}` }],
  // Apify makes the request, but rules about the page's host hold all the same.
  effects: ({ url }) => (url === undefined ? [] : [httpEffect('GET', url)]),
  mayAlso: ['send'],
  timeoutMs: ({ timeoutSeconds }) => (timeoutSeconds + marginSeconds) * 1000,
  async plan(args, context) {
    const effects = [effectOfService(serviceFor(context, args))];
    if (args.runId) return { preview: `Read the items of the Apify run ${args.runId}.`, effects };
    const cap = args.maxChargeUsd ? ` and $${args.maxChargeUsd}` : '';
    const what = `Spend Apify credits to run ${args.actor}, for up to ${args.timeoutSeconds} s${cap}, with:`;
    return { preview: `${what}\n${JSON.stringify(actorInput(args), null, 2)}`, effects };
  },
  async run(args, context) {
    const service = serviceFor(context, args);
    const { actor, timeoutSeconds: timeout, maxChargeUsd: maxTotalChargeUsd, offset, limit } = args;
    const limits = { timeout, maxTotalChargeUsd, maxItems: offset + limit };
    const runId = args.runId ?? (await startRun(context, service, { actor, input: actorInput(args), ...limits })).id;
    const { run, items, total } = await collect(context, service, runId, args);
    const { status, statusMessage, usageTotalUsd } = run;
    if (status !== 'SUCCEEDED' && total === 0) {
      const ending = `The Apify run ${runId} ended as ${status}${statusMessage ? ` (${statusMessage})` : ''}`;
      throw new ToolError(`${ending}, with no items. Check the actor's input, and its log in Apify's console.`);
    }
    const nextOffset = offset + items.length < total ? offset + items.length : undefined;
    return untrustedFields('Apify', { runId, status, costUsd: usageTotalUsd ?? undefined, total, nextOffset, items });
  },
});

function serviceFor(context: Context, { runId }: Extraction): Service {
  return apify(context, runId ? 'network' : 'send');
}

function actorInput({ url, actor, input: own }: Extraction): object {
  if (url === undefined && Object.keys(own).length === 0)
    throw new ToolError("Give a url, or the actor's own input.", 'invalid');
  // Left to itself, the default actor crawls the whole site.
  const onePage = actor.replace('~', '/') === defaultActor && { maxCrawlDepth: 0 };
  return { ...onePage, ...(url && { startUrls: [{ url }] }), ...own };
}

async function collect(
  context: Context,
  service: Service,
  id: string,
  args: Extraction,
): Promise<{ run: ActorRun; items: unknown[]; total: number }> {
  try {
    const run = await awaitRun(context, service, id);
    return { run, ...(await itemsOf(context, service, run, args)) };
  } catch (error) {
    if (args.runId) throw error;
    if (context.signal.aborted) await abortRun(context, service, id);
    throw new ToolError(`${messageOf(error)} The run was started; read it with runId: "${id}" at no new cost.`);
  }
}
