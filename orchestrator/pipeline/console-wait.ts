import { setTimeout as sleep } from 'node:timers/promises';
import { settingsOrDefaults } from '../config/settings.js';
import type { Approval } from '../store/approvals.js';
import { isConsoleWatched } from '../store/open-consoles.js';
import { approvalPollMs } from './inner-calls.js';
import type { Services } from './services.js';

/** Of the time until a call becomes a job. The rest is left for the call itself. */
const waitShare = 0.8;
/** Long enough for the page to be reloaded. */
const absenceMs = 2000;

/**
 * While the user has a console open, gives them a moment to answer there. True if the approval was settled, so that
 * the call can be made again. `startedAt` is when the caller began to wait, by `performance.now()`.
 */
export async function settledInConsole(
  services: Services,
  { id }: Approval,
  startedAt: number,
  signal?: AbortSignal,
): Promise<boolean> {
  if (!isConsoleWatched(services.home)) return false;
  const deadline = startedAt + settingsOrDefaults(services.settings).limits.jobAfterMs * waitShare;
  let watchedAt = performance.now();
  while (!signal?.aborted && performance.now() < Math.min(deadline, watchedAt + absenceMs)) {
    const status = services.store().approvals.get(id)?.status;
    // A paused script takes its answer by itself, so the record may be closed already.
    if (status !== 'pending') return status !== 'withdrawn' && status !== 'expired';
    await sleep(approvalPollMs);
    if (isConsoleWatched(services.home)) watchedAt = performance.now();
  }
  return false;
}
