import type { Agents } from '../../sdk/agents.js';
import type { Checkpoints } from '../../sdk/checkpoints.js';
import type { AdmittedCall } from './admission.js';
import type { Services } from './services.js';

/** `ctx.agents`. The loop's code loads at first use. */
export function lazyAgents(services: Services, admitted: AdmittedCall): Agents {
  const load = async (): Promise<Agents> =>
    (await import('../agent/call-agents.js')).agentsFor(await services.agents(), admitted);
  return {
    whyNot: async (gezel) => (await load()).whyNot(gezel),
    start: async (request) => (await load()).start(request),
    list: async (ids) => (await load()).list(ids),
    wait: async (ids, options) => (await load()).wait(ids, options),
    cancel: async (ids) => (await load()).cancel(ids),
    notify: async (id, text) => (await load()).notify(id, text),
    searchTranscripts: async (query) => (await load()).searchTranscripts(query),
  };
}

/** `ctx.checkpoints`. */
export function lazyCheckpoints(services: Services, admitted: AdmittedCall): Checkpoints {
  const load = async (): Promise<Checkpoints> =>
    (await import('../agent/checkpoints.js')).checkpointsFor(await services.agents(), admitted);
  return {
    save: async (name) => (await load()).save(name),
    find: async (name) => (await load()).find(name),
    restore: async (name) => (await load()).restore(name),
  };
}
