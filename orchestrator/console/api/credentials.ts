import { changeSecretGrant, parseSecretOrigin, removeSecret, storeSecret } from '../../actions/secrets.js';
import { createToken, revokeToken } from '../../actions/tokens.js';
import type { HandlersOf } from './handlers.js';

/** No request gives a secret's value back. */
export const credentialHandlers: HandlersOf<'secrets' | 'tokens'> = {
  'secrets.set': ({ name, value }, { services }) => ({ message: storeSecret(services, name, value) }),

  'secrets.remove': ({ name }, { services }) => ({ message: removeSecret(services, name) }),

  async 'secrets.grant'({ name, project, origin, isGiven }, { services, workspace }) {
    const grant = { project: project ?? workspace.project, origin: await parseSecretOrigin(origin) };
    return { message: changeSecretGrant(services, name, grant, isGiven) };
  },

  'tokens.create': ({ name, role }, { services, workspace }) => ({
    token: createToken(services, name, role, workspace),
    message: `Created the token ${name}.`,
  }),

  'tokens.revoke': ({ name }, { services }) => ({ message: revokeToken(services, name) }),
};
