import {
  type AuthProvider,
  type FetchLike,
  OAuthError,
  refreshAuthorization,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { ToolError } from '../../../sdk/errors.js';
import type { RemoteLaunch } from '../../config/servers/declared-server.js';
import type { Services } from '../../pipeline/services.js';
import { FileLocks } from '../../store/file-locks.js';
import { causeOf, oauthFetch } from './oauth-fetch.js';
import { type Login, StoredLogin } from './stored-login.js';

/** A token is renewed this long before it expires, or halfway through a shorter life. */
const renewalLeadMs = 60_000;

const refusals: readonly string[] = ['invalid_grant', 'invalid_client', 'unauthorized_client', 'invalid_scope'];

/**
 * Supplies the token of `gezel mcp login`, and renews it. It reads the store at each request, so a later login needs
 * no restart. Where a person has to sign in, it throws the SDK's `UnauthorizedError`; it never opens a browser.
 */
export function authProviderFor(services: Services, { url }: Pick<RemoteLaunch, 'url'>): AuthProvider {
  const stored = new StoredLogin(services.secrets(), url);
  // Apart from the locks on workspace files, which must not wait for the network.
  const locks = new FileLocks(() => services.home.folder('state', 'runtime', 'login-locks'));
  let supplied: string | undefined;

  // Many refresh tokens work once, and a second use ends the login, so processes take turns.
  const renew = (stale: string | undefined): Promise<Login | undefined> =>
    locks.hold([stored.name], undefined, async () => {
      const login = stored.read();
      return login && login.tokens.access_token === stale
        ? refresh(stored, login, oauthFetch(services.configuration))
        : login;
    });

  return {
    async token() {
      const login = stored.read();
      // If renewal fails here, the old token may still do. If it does not, the 401 says why.
      const current = login && isDue(login) ? await renew(login.tokens.access_token).catch(() => login) : login;
      supplied = current?.tokens.access_token;
      return supplied;
    },
    async onUnauthorized() {
      if (!(await renew(supplied))) throw new UnauthorizedError();
    },
  };
}

function isDue({ tokens: { expires_in: seconds, refresh_token }, issuedAt }: Login): boolean {
  if (!refresh_token || !seconds) return false;
  return Date.now() > issuedAt + seconds * 1000 - Math.min(renewalLeadMs, seconds * 500);
}

/** Undefined where the login has ended. An outage is an error, and the login is kept. */
async function refresh(stored: StoredLogin, login: Login, fetchFn: FetchLike): Promise<Login | undefined> {
  const { authorizationServer, metadata, client, resource, tokens } = login;
  if (!tokens.refresh_token) return undefined;
  let renewed: Login['tokens'];
  try {
    const request = {
      metadata,
      clientInformation: client,
      refreshToken: tokens.refresh_token,
      resource,
      fetchFn,
    };
    renewed = await refreshAuthorization(authorizationServer, request);
  } catch (error) {
    if (!(error instanceof OAuthError && refusals.includes(error.code)))
      throw new ToolError(
        `The login could not be renewed at ${new URL(authorizationServer).origin} (${causeOf(error)}). Try again later.`,
      );
    stored.remove();
    return undefined;
  }
  const current = { ...login, tokens: renewed, issuedAt: Date.now() };
  stored.write(current);
  return current;
}
