import {
  auth,
  extractWWWAuthenticateParams,
  type FetchLike,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
} from '@modelcontextprotocol/client';
import { ToolError } from '../../../sdk/errors.js';
import { shorten } from '../../../sdk/wording.js';
import type { RemoteLaunch } from '../../config/servers/declared-server.js';
import { canCarrySecret } from '../../host/net/credential.js';
import { showControlCharacters } from '../../pipeline/approval-text.js';
import type { Services } from '../../pipeline/services.js';
import { type Callback, listenForCallback } from './callback.js';
import { causeOf, oauthFetch } from './oauth-fetch.js';
import { type Login, StoredLogin } from './stored-login.js';

/** What the SDK's flow has worked out so far. Nothing is stored until it has ended well. */
interface Progress {
  client?: Login['client'];
  tokens?: Login['tokens'];
  discovery?: OAuthDiscoveryState;
  resource?: string;
  verifier?: string;
}

/** OAuth's authorization code flow with PKCE. Returns false if the server wants no login. */
export async function logIn(services: Services, launch: RemoteLaunch, visit: (url: URL) => void): Promise<boolean> {
  const server = new URL(launch.url);
  if (!canCarrySecret(server))
    throw new ToolError(`${server.origin} would get the token unencrypted. Use its https:// address.`);
  const { clientId, clientSecret, scope, callbackPort } = launch.oauth ?? {};
  const progress: Progress = { client: clientId ? { client_id: clientId, client_secret: clientSecret } : undefined };
  const callback = await listenForCallback(callbackPort);
  const fetchFn = oauthFetch(services.configuration);
  let isRefused = true;
  try {
    const challenge = await probe(launch, fetchFn);
    isRefused = challenge.status === 401 || challenge.status === 403;
    const asked = extractWWWAuthenticateParams(challenge);
    const options = {
      serverUrl: server,
      resourceMetadataUrl: asked.resourceMetadataUrl,
      scope: scope ?? asked.scope,
      fetchFn,
    };
    const provider = providerFor(progress, callback, visit);
    await auth(provider, options);
    const answer = await callback.answer();
    const authorizationCode = answer.get('code');
    if (!authorizationCode)
      throw new Error(answer.get('error_description') ?? answer.get('error') ?? 'the answer had no code');
    await auth(provider, { ...options, authorizationCode, iss: answer.get('iss') ?? undefined });
  } catch (error) {
    // Some servers take anyone, and offer more to those who sign in; so the flow is tried even then.
    if (!isRefused && !progress.discovery?.authorizationServerMetadata) return false;
    const fix =
      progress.discovery && !progress.client
        ? ' If it registers no clients by itself, add "oauth": {"clientId": "…"} to its entry, or give it a key in "headers".'
        : '';
    throw new ToolError(
      showControlCharacters(
        `The login to ${server.origin} failed: ${shorten(causeOf(error), 300).replace(/\.$/, '')}.${fix}`,
      ),
    );
  } finally {
    callback.close();
  }
  const { client, tokens, discovery, resource } = progress;
  if (!client || !tokens || !discovery) throw new ToolError(`The login to ${server.origin} ended without a token.`);
  const { authorizationServerUrl: authorizationServer, authorizationServerMetadata: metadata } = discovery;
  new StoredLogin(services.secrets(), launch.url).write({
    authorizationServer,
    metadata,
    client,
    resource,
    tokens,
    issuedAt: Date.now(),
  });
  return true;
}

/** A server's refusal names its authorization server and the scopes that it wants. */
async function probe({ type, url, headers }: RemoteLaunch, fetchFn: FetchLike): Promise<Response> {
  const asked = new Headers({ ...headers, accept: 'application/json, text/event-stream' });
  asked.delete('authorization');
  if (type === 'http') asked.set('content-type', 'application/json');
  const ping = { method: 'POST', body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping' }) };
  const response = await fetchFn(url, { ...(type === 'http' && ping), headers: asked, redirect: 'manual' });
  await response.body?.cancel();
  return response;
}

function providerFor(progress: Progress, callback: Callback, visit: (url: URL) => void): OAuthClientProvider {
  const keep =
    <Key extends keyof Progress>(key: Key) =>
    (value: Progress[Key]): void => {
      progress[key] = value;
    };
  return {
    redirectUrl: callback.url,
    clientMetadata: {
      client_name: 'Gezel',
      redirect_uris: [callback.url],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    state: () => callback.state,
    clientInformation: () => progress.client,
    saveClientInformation: keep('client'),
    tokens: () => undefined,
    saveTokens: keep('tokens'),
    discoveryState: () => progress.discovery,
    saveDiscoveryState: keep('discovery'),
    saveResourceUrl: keep('resource'),
    codeVerifier: () => progress.verifier ?? '',
    saveCodeVerifier: keep('verifier'),
    redirectToAuthorization(url) {
      // The system opens whatever it is handed, programs and files too.
      if (!/^https?:$/.test(url.protocol) || !canCarrySecret(url))
        throw new Error('its sign-in page is not an https:// address');
      visit(url);
    },
  };
}
