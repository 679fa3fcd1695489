import { once } from 'node:events';
import { rmSync } from 'node:fs';
import * as http from 'node:http';
import * as https from 'node:https';
import { classifyInboundRequest } from '@modelcontextprotocol/server';
import { codeOf, messageOf, ToolError } from '../../../sdk/errors.js';
import { settingsOrDefaults } from '../../config/settings.js';
import type { Services } from '../../pipeline/services.js';
import type { Access, Listing } from '../endpoint.js';
import { isPlainCall } from '../plain-call.js';
import { loadCertificate } from './certificate.js';
import { boundConnections } from './connections.js';
import { Gatekeeper } from './gatekeeper.js';
import { LegacySessions, type Visit } from './legacy-sessions.js';
import { ModernRequests } from './modern-requests.js';
import { HttpRefusal } from './refusal.js';
import { readJsonBody } from './request-body.js';
import { announce } from './runtime-file.js';

export interface HttpOptions {
  /** 0 picks a free one. */
  readonly port: number;
  readonly tls: boolean;
  readonly token: string;
  readonly access: Access;
  readonly listing: Listing;
}

export interface HttpGateway {
  readonly url: string;
  readonly runtimeFile: string;
  readonly certificateFile?: string;
  close(): void;
}

/** Streamable HTTP on loopback: the gateway at `/mcp`, and each toolset at `/mcp/<id>`. */
export async function serveOnHttp(services: Services, options: HttpOptions): Promise<HttpGateway> {
  const store = services.store();
  const certificate = options.tls ? await loadCertificate(store) : undefined;
  const gatekeeper = new Gatekeeper(services, options.access, options.listing, options.token);
  const sessions = new LegacySessions(settingsOrDefaults(services.settings).limits.sessionIdleMs);
  const modern = new ModernRequests();
  services.credentials.add(options.token);

  const handle = async (request: http.IncomingMessage, response: http.ServerResponse): Promise<void> => {
    const visit = { ...gatekeeper.admit(request), request, response, body: await readJsonBody(request) };
    if (modern.answerDirectly(visit)) return;
    return isLegacy(visit) ? sessions.handle(visit) : modern.handle(visit);
  };

  const server = certificate
    ? https.createServer({ key: certificate.key, cert: certificate.cert, handshakeTimeout: 10_000 })
    : http.createServer();
  boundConnections(server);
  server.on('request', (request, response) => {
    handle(request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else (error instanceof HttpRefusal ? error : new HttpRefusal(500, messageOf(error))).sendTo(response);
    });
  });

  const url = `${certificate ? 'https' : 'http'}://127.0.0.1:${await listen(server, options.port)}/mcp`;
  const { token, access } = options;
  const runtimeFile = announce(services.home, {
    pid: process.pid,
    url,
    token,
    certificate: certificate?.cert,
    workspace: access.folder,
    startedAt: Date.now(),
  });
  return {
    url,
    runtimeFile,
    certificateFile: certificate?.path,
    close() {
      rmSync(runtimeFile, { force: true });
      sessions.close();
      server.close();
      server.closeAllConnections();
    },
  };
}

function isLegacy({ request: { method = '', headers }, body }: Visit): boolean {
  if (headers['mcp-session-id'] !== undefined && isPlainCall(body, 'legacy')) return true;
  const { kind } = classifyInboundRequest({
    httpMethod: method,
    protocolVersionHeader: headers['mcp-protocol-version']?.toString(),
    mcpMethodHeader: headers['mcp-method']?.toString(),
    body,
  });
  return kind === 'legacy';
}

/** Returns the port. */
export async function listen(server: http.Server, port: number): Promise<number> {
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    const cause = codeOf(error) === 'EADDRINUSE' ? 'it is in use' : messageOf(error);
    throw new ToolError(`Cannot listen on port ${port}: ${cause}. Name another, or 0 for any free one.`);
  }
  const address = server.address();
  return typeof address === 'object' && address ? address.port : port;
}
