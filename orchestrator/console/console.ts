import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { messageOf } from '../../sdk/errors.js';
import { lazy } from '../../servers/common/lazy.js';
import type { UserScope } from '../actions/user-scope.js';
import { noteConsole, removeConsoleNote } from '../store/open-consoles.js';
import { ConsoleAccess } from './access.js';

const consolePath = /^\/(console([/?]|$)|$)/;

/** The console on a server that already listens. Express and the rest load at its first request. */
export class WebConsole {
  private readonly access = new ConsoleAccess();
  private readonly port: number;
  private isClosed = false;

  private readonly app: () => Promise<RequestListener> = lazy(async () =>
    (await import('./app.js')).createApp(this.scope, this.access, (until) => this.note(until)),
  );

  constructor(
    private readonly scope: UserScope,
    private readonly url: URL,
  ) {
    this.port = Number(url.port || (url.protocol === 'https:' ? 443 : 80));
    this.note(0);
  }

  /** The code is in the fragment, which a browser sends to no server and a link preview does not use up. */
  newLink(): string {
    return `${this.url.origin}/console/#code=${this.access.issueCode()}`;
  }

  /** False if the request is for something else. */
  take(request: IncomingMessage, response: ServerResponse): boolean {
    if (!consolePath.test(request.url ?? '')) return false;
    this.app().then(
      (app) => app(request, response),
      (error: unknown) => response.writeHead(500, { 'content-type': 'text/plain' }).end(messageOf(error)),
    );
    return true;
  }

  close(): void {
    this.isClosed = true;
    removeConsoleNote(this.scope.services.home, this.port);
  }

  private note(watchedUntil: number): void {
    if (!this.isClosed) noteConsole(this.scope.services.home, this.port, watchedUntil);
  }
}
