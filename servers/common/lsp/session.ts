import { isAbsolute, posix, relative, sep } from 'node:path';
import type { Position, ServerCapabilities, TextDocumentPositionParams } from 'vscode-languageserver-protocol';
import { type Context, codeOf, ToolError } from '../../../sdk/authoring.js';
import type { LanguageServer } from './language-server.js';
import { NoAnswer, type Patience } from './patience.js';
import { withServer } from './running-servers.js';
import type { ServerChoice } from './server-choice.js';
import { absolutePathOf, readSource, type Source } from './sources.js';

const maxOpenedMentions = 100;
const maxSettleMs = 30_000;

/** What a URI in an answer stands for. Of a file outside the workspace only the name is told. */
export type Target =
  | { readonly kind: 'workspace'; readonly path: string }
  | { readonly kind: 'outside'; readonly path: string }
  | { readonly kind: 'withheld' };

/** One call's questions about one file, to a server that knows the workspace as it now is. */
export class Session {
  /** What the answers may have missed. */
  readonly notes = new Set<string>();
  private readonly sources = new Map<string, Source | undefined>();

  private constructor(
    private readonly context: Context,
    readonly server: LanguageServer,
    readonly source: Source,
    readonly patience: Patience,
  ) {
    this.sources.set(source.path, source);
  }

  static run<Result>(
    context: Context,
    choice: ServerChoice,
    path: string,
    use: (session: Session) => Promise<Result>,
  ): Promise<Result> {
    return withServer(context, choice, async (server, patience) => {
      const session = new Session(context, server, await readSource(context.fs, path), patience);
      await server.documents.reportChanges(context);
      await session.open([]);
      return use(session);
    });
  }

  get serverName(): string {
    return this.server.definition.name;
  }

  get textDocument(): { uri: string } {
    return { uri: this.server.documents.uriOf(this.source.path) };
  }

  at(position: Position): TextDocumentPositionParams {
    return { textDocument: this.textDocument, position };
  }

  require(capability: keyof ServerCapabilities, what: string): void {
    if (!this.server.capabilities[capability]) throw new ToolError(`${this.serverName} does not offer ${what}.`);
  }

  async ask<Result>(method: string, params: object): Promise<Result | null> {
    const { connection } = this.server;
    try {
      return await connection.request<Result | null>(method, params, this.patience);
    } catch (error) {
      if (!(error instanceof NoAnswer)) throw error;
      if (this.server.isBusy) throw new ToolError(`${error.message} It is still loading; call again later.`);
      await connection.close();
      throw new ToolError(`${error.message} It was stopped. Call again, or raise lsp.timeoutSeconds in settings.json.`);
    }
  }

  /** A server searches only the projects that it has loaded, and it loads those of the open files. */
  async openFilesThatMention(position: Position): Promise<void> {
    const name = this.source.nameAt(position);
    if (name === undefined) return;
    const { files } = await this.context.fs.grep({ path: '.', pattern: name, literal: true });
    const { extensions } = this.server.definition;
    const paths = files
      .map(({ path }) => path)
      .filter((path) => extensions.includes(posix.extname(path).toLowerCase()));
    if (paths.length > maxOpenedMentions)
      this.notes.add(
        `[${paths.length} files mention ${name}. Those that the server's projects leave out may be missed.]`,
      );
    const others: Source[] = [];
    for (const path of spreadOver(paths, maxOpenedMentions)) {
      const source = await this.read(path);
      if (source?.find(name)) others.push(source);
    }
    await this.open(others);
  }

  locate(uri: string): Target {
    const { fs } = this.context;
    const absolute = absolutePathOf(uri);
    if (absolute === undefined) return { kind: 'outside', path: uri };
    const path = relative(fs.root, absolute).split(sep).join('/');
    if (path.startsWith('../') || isAbsolute(path)) return { kind: 'outside', path: absolute };
    return fs.shows(path) ? { kind: 'workspace', path } : { kind: 'withheld' };
  }

  /** Nothing for a file that is gone, too large or not text. */
  async read(path: string): Promise<Source | undefined> {
    if (!this.sources.has(path)) this.sources.set(path, await readSource(this.context.fs, path).catch(ifUnreadable));
    return this.sources.get(path);
  }

  async settle(): Promise<void> {
    const timeoutMs = Math.min(this.patience.timeoutMs, maxSettleMs);
    if (!(await this.server.settle({ ...this.patience, timeoutMs })))
      this.notes.add(`[${this.serverName} is still loading the workspace, so this may be incomplete.]`);
  }

  private async open(others: readonly Source[]): Promise<void> {
    this.server.documents.openOnly([this.source, ...others]);
    await this.settle();
  }
}

/** An even sample of sorted paths reaches more of a repository's projects than the first few do. */
function spreadOver(paths: readonly string[], limit: number): string[] {
  const step = Math.ceil(paths.length / limit);
  return paths.filter((_, index) => index % step === 0);
}

function ifUnreadable(error: unknown): undefined {
  if (codeOf(error) === undefined) throw error;
  return undefined;
}
