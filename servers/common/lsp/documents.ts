import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import type { Diagnostic, FileEvent, PublishDiagnosticsParams } from 'vscode-languageserver-protocol';
import type { Context } from '../../../sdk/authoring.js';
import type { Connection } from './connection.js';
import { languageIdOf } from './known-servers.js';
import type { NamedServer } from './server-choice.js';
import { absolutePathOf, type Source } from './sources.js';

const fileEvents = { created: 1, changed: 2, deleted: 3 } as const;
const statsPerTurn = 500;

/** What the server last said of a text without being asked. */
export interface Published {
  readonly diagnostics: Diagnostic[];
  readonly at: number;
}

interface OpenDocument {
  readonly uri: string;
  readonly text: string;
  readonly version: number;
  published?: Published;
}

/** What one server has been told of the workspace. */
export class Documents {
  /** When the server last heard of a change. */
  changedAt = 0;
  private readonly open = new Map<string, OpenDocument>();
  private stamps?: Map<string, string>;
  private lastVersion = 0;

  constructor(
    private readonly connection: Connection,
    private readonly server: NamedServer,
    private readonly root: string,
  ) {
    connection.rpc.onNotification('textDocument/publishDiagnostics', (params: PublishDiagnosticsParams) => {
      const document = this.open.get(absolutePathOf(params.uri) ?? '');
      if (document && (params.version || document.version) === document.version)
        document.published = { diagnostics: params.diagnostics, at: Date.now() };
    });
  }

  uriOf(path: string): string {
    return pathToFileURL(join(this.root, path)).href;
  }

  publishedFor(path: string): Published | undefined {
    return this.open.get(join(this.root, path))?.published;
  }

  /** Makes these the open documents. The server reads all others from the disk. */
  openOnly(sources: readonly Source[]): void {
    const wanted = new Map(sources.map((source) => [join(this.root, source.path), source]));
    // Opening comes first, since a server unloads a project when its last file is closed.
    for (const [key, source] of wanted) if (this.open.get(key)?.text !== source.text) this.show(key, source);
    for (const [key, { uri }] of this.open) {
      if (wanted.has(key)) continue;
      this.open.delete(key);
      this.connection.notify('textDocument/didClose', { textDocument: { uri } });
    }
  }

  /** Most servers leave watching to their client. Looking at each call needs no watcher, and misses no recent write. */
  async reportChanges({ fs, inventory }: Context): Promise<void> {
    const { extensions, projectFiles = [] } = this.server;
    const { paths } = await inventory.list([...extensions.map((extension) => `*${extension}`), ...projectFiles]);
    const stamps = new Map<string, string>();
    for (const [index, path] of paths.entries()) {
      const info = await fs.stat(path).catch(() => undefined);
      if (info) stamps.set(path, `${info.size} ${info.modified.getTime()}`);
      if (index % statsPerTurn === 0) await nextTurn();
    }
    const before = this.stamps ?? stamps;
    this.stamps = stamps;
    const changes: FileEvent[] = [];
    for (const path of new Set([...before.keys(), ...stamps.keys()])) {
      if (before.get(path) === stamps.get(path)) continue;
      const kind = !before.has(path) ? 'created' : stamps.has(path) ? 'changed' : 'deleted';
      changes.push({ uri: this.uriOf(path), type: fileEvents[kind] });
    }
    if (changes.length > 0) this.announce('workspace/didChangeWatchedFiles', { changes });
  }

  private show(key: string, { path, text }: Source): void {
    const [uri, version] = [this.uriOf(path), ++this.lastVersion];
    const previous = this.open.get(key);
    this.open.set(key, { uri, text, version });
    if (previous) {
      this.announce('textDocument/didChange', { textDocument: { uri, version }, contentChanges: [{ text }] });
      this.announce('textDocument/didSave', { textDocument: { uri } });
      return;
    }
    const languageId = this.server.languageId ?? languageIdOf(path);
    this.announce('textDocument/didOpen', { textDocument: { uri, version, languageId, text } });
  }

  private announce(method: string, params: object): void {
    this.changedAt = Date.now();
    this.connection.notify(method, params);
  }
}
