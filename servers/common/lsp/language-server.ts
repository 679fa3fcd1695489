import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import type {
  ConfigurationParams,
  InitializeParams,
  InitializeResult,
  LogMessageParams,
  RegistrationParams,
  ServerCapabilities,
  WorkspaceFolder,
} from 'vscode-languageserver-protocol';
import type { RunningProcess } from '../../../sdk/authoring.js';
import { clientCapabilities } from './capabilities.js';
import { Connection } from './connection.js';
import { Documents } from './documents.js';
import type { Patience } from './patience.js';
import type { NamedServer } from './server-choice.js';

const pollMs = 20;
/** A server that loads in steps ends one piece of work just before it begins the next. */
const quietMs = 100;

/** A running server: the handshake, the answers to its own questions, and whether it is still loading. */
export class LanguageServer {
  readonly connection: Connection;
  readonly documents: Documents;
  capabilities: ServerCapabilities = {};
  private readonly folder: WorkspaceFolder;
  private readonly registered = new Set<string>();
  private readonly work = new Set<unknown>();
  private workBeganAt = 0;
  private workEndedAt = 0;

  constructor(
    readonly definition: NamedServer,
    process: RunningProcess,
    private readonly root: string,
  ) {
    this.folder = { uri: pathToFileURL(root).href, name: basename(root) };
    this.connection = new Connection(definition.name, process);
    this.documents = new Documents(this.connection, definition, root);
    this.answerQuestions();
    this.followWork();
  }

  get isBusy(): boolean {
    return this.work.size > 0;
  }

  get pullsDiagnostics(): boolean {
    return this.registered.has('textDocument/diagnostic') || Boolean(this.capabilities.diagnosticProvider);
  }

  async initialize(patience: Patience): Promise<void> {
    const { initializationOptions, settings } = this.definition;
    const params: InitializeParams = {
      processId: process.pid,
      clientInfo: { name: 'gezel' },
      rootPath: this.root,
      rootUri: this.folder.uri,
      workspaceFolders: [this.folder],
      capabilities: clientCapabilities,
      initializationOptions,
    };
    this.capabilities = (await this.connection.request<InitializeResult>('initialize', params, patience)).capabilities;
    this.connection.notify('initialized', {});
    this.connection.notify('workspace/didChangeConfiguration', { settings });
  }

  /**
   * Waits for the work that the server has announced, such as indexing. False if that is still going on. Work that
   * has outlasted one wait does not hold up the calls after it.
   */
  async settle({ signal, timeoutMs }: Patience): Promise<boolean> {
    const deadline = Date.now() + timeoutMs;
    while (this.connection.isOpen && (this.isBusy || Date.now() - this.workEndedAt < quietMs)) {
      if (this.isBusy && Date.now() > Math.min(deadline, this.workBeganAt + timeoutMs)) return false;
      await sleep(pollMs, undefined, { signal });
    }
    return true;
  }

  private answerQuestions(): void {
    const { rpc } = this.connection;
    rpc.onRequest('workspace/workspaceFolders', () => [this.folder]);
    rpc.onRequest('workspace/configuration', ({ items }: ConfigurationParams) =>
      items.map(({ section }) => sectionOf(this.definition.settings, section)),
    );
    rpc.onRequest('client/registerCapability', ({ registrations }: RegistrationParams) => {
      for (const { method } of registrations) this.registered.add(method);
      return null;
    });
    rpc.onRequest('workspace/applyEdit', () => ({ applied: false, failureReason: 'This client only previews edits.' }));
    // The rest are offers and prompts, which null declines.
    rpc.onRequest(() => null);
  }

  private followWork(): void {
    const { rpc } = this.connection;
    const mark = (token: unknown, isBusy: boolean): void => {
      if (isBusy === this.work.has(token)) return;
      if (isBusy) {
        this.work.add(token);
        this.workBeganAt = Date.now();
      } else {
        this.work.delete(token);
        this.workEndedAt = Date.now();
      }
    };
    const { readyLog } = this.definition;
    if (readyLog) {
      mark(readyLog, true);
      rpc.onNotification('window/logMessage', ({ message }: LogMessageParams) => {
        if (readyLog.test(message)) mark(readyLog, false);
      });
      return;
    }
    rpc.onUnhandledProgress(({ token, value }) => mark(token, value?.kind !== 'end'));
    rpc.onNotification('experimental/serverStatus', (status: { quiescent: boolean }) =>
      mark('status', !status.quiescent),
    );
  }
}

function sectionOf(settings: unknown, section = ''): unknown {
  const keys = section.split('.').filter(Boolean);
  return Object(settings)[section] ?? keys.reduce((parent, key) => Object(parent)[key], settings) ?? null;
}
