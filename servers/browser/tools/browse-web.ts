import * as z from 'zod';
import {
  type Context,
  defineTool,
  describeEffect,
  type Effect,
  type RichOutput,
  state,
  ToolError,
  usesModel,
} from '../../../sdk/authoring.js';
import { effectsOfOpening, urlToOpen } from '../../common/browser/addresses.js';
import { withBrowser } from '../../common/browser/engine.js';
import { isLocalUrl, localSite } from '../../common/browser/local-site.js';
import { needsBrowser, startsBrowser } from '../../common/browser/program.js';
import { type Visit, visitOf } from '../../common/browser/snapshots.js';
import { type Step, stepSchema } from '../../common/browser/steps.js';
import { reportBrowsing } from '../browse-report.js';
import { effectsOfHosts, hostsArgument, sendArgument, withSending } from '../reach.js';
import { viewportArgument } from '../viewport.js';

const input = z.object({
  url: z
    .string()
    .min(1)
    .max(8192)
    .optional()
    .describe('A web address or a workspace file. Leave it out to stay on the open page.'),
  steps: z.array(stepSchema).max(8, 'at most 8 steps a call; the page stays open for the next').default([]),
  screenshot: z.boolean().default(false).describe('Add a picture of the window after the last step.'),
  question: z
    .string()
    .min(1)
    .max(2000)
    .optional()
    .describe('For the vision model, about the window after the last step.'),
  viewport: viewportArgument.optional().describe('The default is 1280 by 800.'),
  hosts: hostsArgument,
  send: sendArgument,
});

type Arguments = z.output<typeof input>;

export const browseWeb = defineTool({
  name: 'browse_web',
  description:
    'Open a page in a headless browser and take up to 8 steps: click, type, screenshot and more. Returns an accessibility snapshot whose refs later steps use; the page stays open between calls. To only read a page, web_fetch is quicker.',
  input,
  needs: [needsBrowser],
  mayAlso: ['read', 'network', 'send', 'model'],
  effects: (args) => [startsBrowser, state('artifacts'), ...(args.question ? [usesModel] : [])],
  timeoutMs: () => 480_000,
  async plan(args, context) {
    const effects = reachOf(args, visitOf(context));
    const outward = effects.filter(({ kind }) => kind !== 'read').map(describeEffect);
    const steps = args.steps.map((step) => JSON.stringify(step));
    const heading = `In a headless browser, on ${args.url ?? visitOf(context).url ?? 'a new page'}`;
    const inputs = { page: args.url ?? visitOf(context).url ?? '' };
    return { effects, inputs, preview: [heading, ...steps, ...new Set(outward)].join('\n') };
  },
  run(args, context) {
    const visit = visitOf(context);
    const turn = visit.queue.then(() => browse(args, visit, context));
    visit.queue = turn.catch(() => {});
    return turn;
  },
});

/** The pages that the call names and, unless it starts by leaving it, the one that is open. */
function reachOf(args: Arguments, visit: Visit): Effect[] {
  const steps = stepsOf(args);
  const addresses = steps.flatMap(({ action, url }) => (action === 'navigate' && url ? url : []));
  if (steps[0]?.action !== 'navigate') {
    if (!visit.url) throw new ToolError('No page is open. Give url.', 'invalid');
    if (visit.url.startsWith('http')) addresses.push(visit.url);
  }
  return withSending([...addresses.flatMap(effectsOfOpening), ...effectsOfHosts(args.hosts)], args.send);
}

function stepsOf({ url, steps }: Arguments): Step[] {
  return url ? [{ action: 'navigate', url }, ...steps] : steps;
}

async function browse(args: Arguments, visit: Visit, context: Context): Promise<RichOutput> {
  if (args.question && !context.model.available('vision'))
    throw new ToolError('question needs a vision model. Set models.vision in settings.json, or use screenshot.');
  const steps: Step[] = [];
  for (const step of stepsOf(args))
    steps.push(
      step.action === 'navigate' ? { action: 'navigate', url: await urlToOpen(context, step.url ?? '') } : step,
    );
  const pages = [...steps.map(({ url }) => url), steps[0]?.action === 'navigate' ? undefined : visit.url];
  const localPage = pages.find((url) => url && isLocalUrl(url));
  const site = localSite({ folders: localPage ? context : undefined }, localPage);
  if (args.screenshot || args.question) steps.push({ action: 'screenshot' });

  return withBrowser(context, { site, key: visit.key }, async ({ worker, access, refusals }) => {
    const browsed = await context.workers.run(worker, 'browse', {
      access,
      key: visit.key,
      steps,
      viewport: args.viewport,
    });
    // A page that was refused does not become the host that the next call asks for.
    const isRefused = refusals.some(({ url }) => url === browsed.page?.url.replace(/#.*/s, ''));
    visit.url = isRefused
      ? (pages.findLast((url) => url && url !== browsed.page?.url) ?? 'about:blank')
      : browsed.page?.url;
    return reportBrowsing({ browsed, refusals, visit, question: args.question }, context);
  });
}
