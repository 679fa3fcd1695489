import * as z from 'zod';
import { workspacePath } from '../../../sdk/schemas.js';
import type { Tool } from '../../../sdk/tool.js';
import { effectsOfOpening, urlToOpen } from './addresses.js';
import { withBrowser } from './engine.js';
import { describeRefusals, listed, pageErrors } from './findings.js';
import { isLocalUrl, localSite } from './local-site.js';
import { startsBrowser } from './program.js';

const input = z.object({ path: workspacePath, selector: z.string().max(2000).optional() });

/** The browser's part of the gate `checkPageRenders`. */
export const checkPage: Omit<Tool<typeof input>, 'name' | 'description'> = {
  input,
  effects: ({ path }) => [startsBrowser, ...effectsOfOpening(path)],
  async run({ path, selector }, context) {
    const url = await urlToOpen(context, path);
    const site = localSite({ folders: context }, url);
    return withBrowser(context, { site }, async ({ worker, access, refusals }) => {
      const { problems, shortfall } = await context.workers.run(worker, 'check', { access, url, selector });
      const local = refusals.filter((refusal) => isLocalUrl(refusal.url));
      const faults = [...pageErrors(problems, refusals), ...describeRefusals(local), ...(shortfall ? [shortfall] : [])];
      // A font host that the user has not granted is no fault of the page.
      const outside = describeRefusals(refusals.filter((refusal) => !local.includes(refusal)));
      const verdict =
        faults.length === 0 ? [`${path} renders without errors.`] : listed(`${path} does not render`, faults);
      return { ok: faults.length === 0, detail: [...verdict, ...listed('Not loaded', outside)].join('\n') };
    });
  },
};
