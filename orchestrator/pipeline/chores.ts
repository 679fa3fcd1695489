import { existsSync } from 'node:fs';
import type { Chores } from '../../sdk/chores.js';
import { state } from '../../sdk/effects.js';
import { messageOf } from '../../sdk/errors.js';
import { log } from '../log.js';
import type { HeldChore } from '../store/chores.js';
import type { AdmittedCall } from './admission.js';
import { type Caller, toStored } from './caller.js';
import type { Services } from './services.js';

/** How soon a process notices what another one has scheduled. */
const pollMs = 5000;
const leaseMs = 30_000;
const maxAtOnce = 4;
const firstRetryMs = 15_000;
const longestRetryMs = 60 * 60_000;

/** Does the chores of every project, in a process that stays, and takes on agents whose process has ended. */
export class ChoreRunner {
  private readonly held = new Set<HeldChore>();
  private timer?: NodeJS.Timeout;

  constructor(private readonly services: Services) {}

  get isAttending(): boolean {
    return this.timer !== undefined;
  }

  /** The first look waits, so that it costs the start nothing. */
  attend(afterMs = 1000): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.attend(this.look()), afterMs).unref();
  }

  /** Returns when to look again. */
  private look(): number {
    if (!existsSync(this.services.home.file('state', 'gezel.db'))) return pollMs;
    if (existsSync(this.services.home.file('state', 'agents.db'))) this.adoptAgents();
    try {
      const { chores } = this.services.store();
      for (const chore of this.held) chores.postpone(chore, leaseMs);
      while (this.held.size < maxAtOnce) {
        const waitMs = (chores.nextDueAt() ?? Number.POSITIVE_INFINITY) - Date.now();
        if (waitMs > 0) return Math.min(waitMs, pollMs);
        const chore = chores.take(leaseMs);
        if (chore) this.perform(chore);
      }
      return pollMs;
    } catch (error) {
      log(`Could not look for background work: ${messageOf(error)}`);
      return leaseMs;
    }
  }

  private adoptAgents(): void {
    this.services
      .agents()
      .then((host) => host.adoptOrphans())
      .catch((error: unknown) => log(`Could not look for agents to go on with: ${messageOf(error)}`));
  }

  private async perform(chore: HeldChore): Promise<void> {
    const { chores } = this.services.store();
    this.held.add(chore);
    try {
      if (await this.call(chore)) chores.finish(chore);
      else chores.postpone(chore, Math.min(firstRetryMs * 2 ** (chore.attempts - 1), longestRetryMs));
    } catch (error) {
      log(`The background work ${chore.tool} failed: ${messageOf(error)}`);
    }
    this.held.delete(chore);
    this.attend(0);
  }

  /** False if it has to be tried again. The call's record says why. */
  private async call({ project, tool: name, ...stored }: HeldChore): Promise<boolean> {
    const { catalog, pipeline, store } = this.services;
    const caller: Caller = { ...JSON.parse(stored.caller), allowed: new Set() };
    const isRevoked =
      caller.kind === 'token' &&
      !store()
        .tokens.list()
        .some((token) => token.name === caller.name);
    if (isRevoked) return true;
    // A newer release on the same home may know it.
    const tool = await catalog.loadChore(name);
    if (!tool) return false;
    const request = { caller, project, tool: name, arguments: JSON.parse(stored.arguments), privateTool: { tool } };
    return (await pipeline.start(request).result).outcome === 'ok';
  }
}

/** `ctx.chores`. */
export function choresFor(services: Services, { caller, workspace: { project }, permit }: AdmittedCall): Chores {
  const runner = services.chores();
  return {
    schedule(key, at, chore, args) {
      permit.use(state('chores'));
      const stored = { arguments: JSON.stringify(args), caller: JSON.stringify(toStored(caller)) };
      services.store().chores.put({ project, key, tool: chore.name, ...stored }, at.getTime());
      if (runner.isAttending) runner.attend(0);
    },
    cancel(key) {
      permit.use(state('chores'));
      services.store().chores.remove(project, key);
    },
    caveat: runner.isAttending
      ? undefined
      : 'This happens only while Gezel is running, such as gezel serve under a client. What is overdue then starts at once.',
  };
}
