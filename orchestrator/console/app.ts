import type { RequestListener } from 'node:http';
import { join } from 'node:path';
import express, { type ErrorRequestHandler, type RequestHandler } from 'express';
import { codeOf, messageOf } from '../../sdk/errors.js';
import { formatBytes } from '../../sdk/wording.js';
import { maxSourceBytes } from '../actions/servers/client-config-text.js';
import type { UserScope } from '../actions/user-scope.js';
import type { ConsoleAccess } from './access.js';
import { answerRequest } from './api/dispatch.js';
import { ChangeFeed } from './change-feed.js';
import { Desk } from './desk.js';

const pagePolicy = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  // No string can become markup or code, even through a mistake in the page.
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ');

const headers = {
  'Content-Security-Policy': pagePolicy,
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
};

const statusByCode: Readonly<Record<string, number>> = { denied: 403, 'not-found': 404 };

/** The page at `/console/`, and its requests under `/console/api/`. */
export function createApp(
  scope: UserScope,
  access: ConsoleAccess,
  noteWatched: (until: number) => void,
): RequestListener {
  const { services } = scope;
  const ownApprovals = new Set<string>();
  const feed = new ChangeFeed(services, noteWatched);
  const app = express().disable('x-powered-by').use(ownPageOnly);

  app.get('/', (_request, response) => response.redirect('/console/'));
  app.post('/console/api/session', express.json({ limit: '1kb' }), (request, response) => {
    const session = access.redeem(String(request.body?.code));
    if (session) response.json({ session });
    else response.status(401).json({ error: 'This link has been used, or is over an hour old.' });
  });
  app.use('/console/api', (request, response, next) => {
    if (access.admits(request.get('gezel-console') ?? '')) next();
    else
      response.status(401).json({ error: 'Open the link that gezel console prints. An MCP token does not work here.' });
  });
  app.get('/console/api/changes', (_request, response) => feed.follow(response));
  app.post('/console/api/:name', express.json({ limit: maxSourceBytes }), async (request, response) => {
    const left = new AbortController();
    response.once('close', () => left.abort());
    const { project } = request.query;
    const desk = new Desk(scope, typeof project === 'string' ? project : undefined, ownApprovals, left.signal);
    response.json(await answerRequest(request.params.name, request.body ?? {}, desk));
  });
  app.use('/console', express.static(join(services.installation.distFolder, 'console'), { cacheControl: false }));
  app.use((_request, response) => response.status(404).json({ error: 'The console has no such address.' }));
  app.use(sendError);
  return app;
}

/** Refuses a name that someone points at loopback, and the pages of all other origins, those on this machine too. */
const ownPageOnly: RequestHandler = (request, response, next) => {
  const { host = '', origin } = request.headers;
  const isOwn =
    /^(localhost|127\.0\.0\.1)(:\d+)?$/i.test(host) &&
    (origin === undefined || origin === `${request.protocol}://${host}`);
  response.set(headers);
  if (isOwn) next();
  else response.status(403).json({ error: 'The console answers only its own page, at localhost or 127.0.0.1.' });
};

const sendError: ErrorRequestHandler = (error, _request, response, _next) => {
  // The parser's own message quotes the body, which may hold a secret.
  const parserMessages: Readonly<Record<string, string>> = {
    'entity.parse.failed': 'The request is not JSON.',
    'entity.too.large': `The request is larger than ${formatBytes(error.limit ?? 0)}.`,
  };
  const status = error.status ?? statusByCode[codeOf(error) ?? ''] ?? 400;
  response.status(status).json({ error: parserMessages[error.type] ?? messageOf(error) });
};
