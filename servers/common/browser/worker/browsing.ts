import type { Page } from 'playwright-core';
import { ToolError } from '../../../../sdk/errors.js';
import { shorten } from '../../../../sdk/wording.js';
import type { WorkerJob } from '../../../../sdk/workers.js';
import type { Browsed, BrowserAccess, Screenshot, Viewport } from '../jobs.js';
import type { Step } from '../steps.js';
import { perform } from './actions.js';
import { Session } from './session.js';
import { asJob } from './shared-browser.js';
import { explain, inTime, Unresponsive } from './waiting.js';

const patience = { quietMs: 50, limitMs: 5000 };
const stepMs = 35_000;
const maxSnapshotChars = 2_000_000;
const onlyLooks = new Set(['text', 'screenshot', 'close']);

interface BrowseJob {
  readonly access: BrowserAccess;
  readonly key: string;
  readonly steps: readonly Step[];
  readonly viewport?: Viewport;
}

/** Takes the steps in the caller's session, up to the first that fails. */
export function browse({ access, key, steps, viewport }: BrowseJob, job: WorkerJob): Promise<Browsed> {
  return asJob(access, job, async () => {
    const resumed = Session.resume(key);
    if (!resumed && steps[0]?.action !== 'navigate')
      throw new ToolError('No page is open: it was closed, or left idle for too long. Give url.');
    const session = resumed ?? (await Session.start(key, access));
    job.signal.addEventListener('abort', () => session.close());
    try {
      // Between calls the page reaches nothing, so its complaints from then are no news.
      session.watch.takeProblems();
      if (viewport && session.page) await inTime(session.page.setViewportSize(viewport));
      const taken = await takeSteps(session, steps, job);
      const page = session.page && (await describe(session.page));
      return { ...taken, page, problems: session.watch.takeProblems() };
    } catch (error) {
      session.close();
      throw error;
    } finally {
      if (session.page) session.closeAfter(access.idleMs);
      else session.close();
    }
  });
}

async function takeSteps(
  session: Session,
  steps: readonly Step[],
  job: WorkerJob,
): Promise<Pick<Browsed, 'outcomes' | 'screenshots' | 'failure'>> {
  const outcomes: string[] = [];
  const screenshots: Screenshot[] = [];
  for (const [index, step] of steps.entries()) {
    const label = [step.action, step.ref ?? step.selector ?? step.url].filter(Boolean).join(' ');
    job.signal.throwIfAborted();
    job.progress(step.action, index, steps.length);
    try {
      const found = await takeStep(session, step);
      if (typeof found === 'object') screenshots.push(found);
      outcomes.push([`${label}: ${typeof found === 'string' ? found : 'done'}`, ...session.takeEvents()].join('\n'));
    } catch (error) {
      if (error instanceof Unresponsive) session.close();
      return {
        outcomes,
        screenshots,
        failure: [`${label} failed: ${explain(error)}`, ...session.takeEvents()].join('\n'),
      };
    }
  }
  return { outcomes, screenshots };
}

async function takeStep(session: Session, step: Step): ReturnType<typeof perform> {
  const { page, watch } = session;
  if (!page) throw new ToolError('No tab is left. Give url in a new call.');
  session.acceptsDialogs = step.acceptDialog ?? false;
  const found = await inTime(perform(step, page, watch), stepMs + (step.ms ?? 0));
  if (!onlyLooks.has(step.action)) await session.settle(patience);
  session.acceptsDialogs = false;
  return found;
}

async function describe(page: Page): Promise<Browsed['page']> {
  const snapshot = await inTime(snapshotOf(page));
  const title = await inTime(page.title());
  return { url: page.url(), title: shorten(title, 300), snapshot: shorten(snapshot, maxSnapshotChars) };
}

/** Playwright would wait without end for a frame that never loads, such as a lazy one. Those are hidden meanwhile. */
async function snapshotOf(page: Page): Promise<string> {
  const unloaded = page.frames().filter((frame) => frame.url() === '' && frame.parentFrame()?.url());
  const hidings = await Promise.allSettled(
    unloaded.map(async (frame) =>
      (await frame.frameElement()).evaluateHandle((element) =>
        element.animate({ visibility: 'hidden' }, { fill: 'forwards' }),
      ),
    ),
  );
  const snapshot = await page.ariaSnapshot({ mode: 'ai', timeout: 0 });
  const animations = hidings.flatMap((hiding) => (hiding.status === 'fulfilled' ? hiding.value : []));
  await Promise.allSettled(animations.map((animation) => animation.evaluate((running) => running.cancel())));
  return snapshot;
}
