import { join } from 'node:path';
import { compose } from '../../orchestrator/composition.js';
import { repository } from './scratch.js';

/** The parts of a gateway, in this process, so that what a server would be started with can be seen without starting it. */
export function declaredIn(scratch, env = {}) {
  const services = compose(join(repository, 'dist'), { ...scratch.env, ...env });
  const declarations = (allowed = ['third-party'], level = 'standard') =>
    services.declaredServers().of(scratch.workspace, { level, allowed: new Set(allowed) });
  const server = (name, ...posture) => declarations(...posture).servers.find((other) => other.name === name);
  return { services, declarations, server, launch: (name) => server(name).resolve() };
}
