import { createHash } from 'node:crypto';
import { loopback } from './loopback.js';

const results = {
  initialize: {
    protocolVersion: '2025-11-25',
    capabilities: { tools: {} },
    serverInfo: { name: 'guarded', version: '1' },
  },
  'tools/list': { tools: [{ name: 'whoami', inputSchema: { type: 'object' } }] },
};

function reply(response, status, body, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

/** An MCP server behind OAuth, and its authorization server: PKCE, resource indicators, and refresh tokens that work once. */
export async function protectedServer({ registers = true } = {}) {
  const state = {
    issued: 0,
    accessToken: undefined,
    refreshToken: undefined,
    lifetime: 3600,
    refusal: undefined,
    isDown: false,
  };
  let authorized = new URLSearchParams();

  const grant = (form) => {
    const challenge = createHash('sha256')
      .update(form.get('code_verifier') ?? '')
      .digest('base64url');
    const isValid =
      form.get('grant_type') === 'refresh_token'
        ? form.get('refresh_token') === state.refreshToken
        : form.get('code') === 'the-code' && challenge === authorized.get('code_challenge');
    if (!isValid || form.get('resource') !== `${server.url}/mcp`) return [400, { error: 'invalid_grant' }];
    state.issued++;
    state.accessToken = `access-token-${state.issued}`;
    state.refreshToken = `refresh-token-${state.issued}`;
    return [
      200,
      {
        token_type: 'Bearer',
        access_token: state.accessToken,
        refresh_token: state.refreshToken,
        expires_in: state.lifetime,
      },
    ];
  };

  const authority = await loopback((request, response) => {
    const { url: issuer } = authority;
    const { pathname, searchParams } = new URL(request.url, issuer);
    if (pathname === '/token')
      return reply(response, ...(state.isDown ? [503, {}] : grant(new URLSearchParams(request.body))));
    if (pathname === '/register') return reply(response, 201, { ...JSON.parse(request.body), client_id: 'registered' });
    if (pathname === '/authorize') {
      authorized = searchParams;
      const answer = new URLSearchParams({
        state: searchParams.get('state'),
        ...(state.refusal ?? { code: 'the-code' }),
      });
      return reply(response, 302, {}, { location: `${searchParams.get('redirect_uri')}?${answer}` });
    }
    reply(response, 200, {
      issuer,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      registration_endpoint: registers ? `${issuer}/register` : undefined,
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
    });
  });

  const server = await loopback(({ url, method, headers, body }, response) => {
    if (url === '/about')
      return reply(response, 200, { resource: `${server.url}/mcp`, authorization_servers: [authority.url] });
    if (!state.accessToken || headers.authorization !== `Bearer ${state.accessToken}`)
      return reply(
        response,
        401,
        {},
        { 'www-authenticate': `Bearer resource_metadata="${server.url}/about", scope="notes"` },
      );
    if (method !== 'POST') return reply(response, 405, {});
    const message = JSON.parse(body);
    if (message.id === undefined) return response.writeHead(202).end();
    const text = `login ${state.issued}, ${headers.authorization}, ${headers['x-team']}`;
    const result = message.method === 'tools/call' ? { content: [{ type: 'text', text }] } : results[message.method];
    reply(response, 200, {
      jsonrpc: '2.0',
      id: message.id,
      ...(result ? { result } : { error: { code: -32601, message: 'Unknown' } }),
    });
  });
  return { url: `${server.url}/mcp`, state, authority };
}
