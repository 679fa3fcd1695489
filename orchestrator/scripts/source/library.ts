import { posix } from 'node:path';
import type { Context } from '../../../sdk/context.js';
import { messageOf, ToolError } from '../../../sdk/errors.js';
import type { Files } from '../../../sdk/files.js';
import { type ListedScript, type ScriptRef, type ScriptScope, scriptScopes } from '../../../sdk/scripts.js';
import { didYouMean } from '../../../sdk/wording.js';
import { decodeText } from '../../../servers/common/text/charset.js';
import type { Installation } from '../../config/installation.js';
import { scriptName } from './meta-schema.js';
import { readMeta } from './read-meta.js';
import { prepareScript, type Script, standardScript } from './script.js';
import { standardIndex } from './shipped.js';
import { scriptExtensions } from './specifiers.js';
import { parseFile } from './syntax-tree.js';

/** A script that exists. Whether it is sound shows when it is loaded. */
export interface FoundScript {
  readonly name: string;
  readonly isStandard: boolean;
  load(): Promise<Script>;
}

/** The scripts that one call can reach. */
export class ScriptLibrary {
  constructor(
    private readonly installation: Installation,
    private readonly context: Pick<Context, 'fs' | 'folders'>,
  ) {}

  async find(ref: ScriptRef): Promise<FoundScript> {
    if ('source' in ref) {
      const file = scriptExtensions.includes(posix.extname(ref.name)) ? ref.name : `${ref.name}.ts`;
      const load = (): Promise<Script> => prepareScript(this.installation, { file, text: ref.source });
      return { name: posix.parse(file).name, isStandard: false, load };
    }
    if ('path' in ref) {
      const { fs } = this.context;
      return this.inFolder(fs, fs.locate(ref.path).realPath, await fs.read(ref.path));
    }
    const scopes = ref.scope ? [ref.scope] : scriptScopes;
    for (const scope of scriptName.test(ref.name) ? scopes : []) {
      const found = await this.inScope(scope, ref.name);
      if (found) return found;
    }
    const known = (await this.list()).filter(({ scope }) => scopes.includes(scope)).map(({ name }) => name);
    throw new ToolError(
      `No script ${ref.name}.${didYouMean(ref.name, known)} list_scripts and gezel script list show them all.`,
      'not-found',
    );
  }

  list(): Promise<ListedScript[]> {
    return listScriptsIn(this.installation, (scope) => this.folderOf(scope));
  }

  private async inScope(scope: ScriptScope, name: string): Promise<FoundScript | undefined> {
    if (scope === 'standard') {
      const meta = standardIndex(this.installation).scripts.find((script) => script.name === name);
      return meta && { name, isStandard: true, load: async () => standardScript(this.installation, meta) };
    }
    const folder = this.folderOf(scope);
    for (const file of scriptExtensions.map((extension) => name + extension)) {
      if (await isFile(folder, file)) return this.inFolder(folder, file, await folder.read(file));
    }
    return undefined;
  }

  private inFolder(folder: Files, file: string, content: Buffer): FoundScript {
    const readFile = async (path: string): Promise<string | undefined> =>
      (await isFile(folder, path)) ? textOf(await folder.read(path), path) : undefined;
    return {
      name: posix.parse(file).name,
      isStandard: false,
      load: async () => prepareScript(this.installation, { file, text: await textOf(content, file), readFile }),
    };
  }

  private folderOf(scope: 'project' | 'user'): Files {
    return scope === 'project' ? this.context.folders.ofProject('scripts') : this.context.folders.ofHome('scripts');
  }
}

/** What a listing needs of a folder. */
export interface ScriptShelf {
  list(path: string): Promise<{ entries: readonly { name: string; kind: string }[] }>;
  read(name: string): Promise<Buffer>;
}

export async function listScriptsIn(
  installation: Installation,
  folderOf: (scope: 'project' | 'user') => ScriptShelf,
): Promise<ListedScript[]> {
  const listed: ListedScript[] = [];
  for (const scope of ['project', 'user'] as const) {
    const folder = folderOf(scope);
    for (const { name: file, kind } of (await folder.list('.')).entries) {
      const { name, ext } = posix.parse(file);
      if (kind === 'dir' || !scriptExtensions.includes(ext) || !scriptName.test(name)) continue;
      try {
        listed.push({ name, scope, meta: readMeta(parseFile(file, await textOf(await folder.read(file), file))) });
      } catch (error) {
        listed.push({ name, scope, problem: messageOf(error) });
      }
    }
  }
  const { scripts } = standardIndex(installation);
  return [...listed, ...scripts.map((meta): ListedScript => ({ name: meta.name, scope: 'standard', meta }))];
}

async function isFile(folder: Files, path: string): Promise<boolean> {
  return (await folder.stat(path))?.kind === 'file';
}

async function textOf(content: Buffer, file: string): Promise<string> {
  return (await decodeText(content, file)).text;
}
