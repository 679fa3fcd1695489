import { type Context, defineWorker } from '../../../sdk/authoring.js';
import type { Index } from '../../common/index/query-index.js';
import { describeDefinition, type LocatedDefinition } from '../symbols/definition.js';
import { familyOf, isInside } from '../symbols/source-kinds.js';
import type { Findings } from './reference.js';

/** Past this, a project of all scripts takes too long to load and more memory than is fair. */
const maxWholeProjectBytes = 30 * 1024 * 1024;

const referencesWorker = defineWorker<typeof import('../references.worker.js')>({
  name: 'references',
  idleMs: 2 * 60_000,
  heapMegabytes: 3072,
});

export interface ScriptQuestion {
  readonly name: string;
  /** Without any, each thing of that name in the `mentions` is looked up: a property, an import, a local variable. */
  readonly definitions: readonly LocatedDefinition[];
  /** Where such a thing is looked for. */
  readonly folder: string;
  /** The files in which the name occurs. */
  mentions(): Promise<readonly string[]>;
}

/** Exact references in TypeScript and JavaScript. */
export async function scriptReferences(
  context: Context,
  index: Index,
  { name, definitions, folder, mentions }: ScriptQuestion,
): Promise<Findings> {
  const files = index.database
    .all<{ path: string; hash: string; size: number }>(
      'SELECT path, hash, size FROM files JOIN sources ON file = id WHERE NOT isBundle ORDER BY path',
    )
    .filter(({ path }) => index.covers(path) && (familyOf(path) === 'typescript' || path.endsWith('.json')));
  const scripts = files.filter(({ path }) => !path.endsWith('.json'));
  const isWhole = scripts.reduce((sum, { size }) => sum + size, 0) <= maxWholeProjectBytes;
  const mentioning = new Set(isWhole && definitions.length > 0 ? [] : await mentions());
  const mentioningScripts = scripts.filter(({ path }) => mentioning.has(path));
  const starts =
    definitions.length > 0
      ? definitions.map(({ path, nameLine, nameColumn }) => ({ path, line: nameLine, column: nameColumn }))
      : mentioningScripts.filter(({ path }) => isInside(folder, path)).map(({ path }) => ({ path }));
  if (starts.length === 0) return { groups: [], notes: [] };

  const request = {
    root: context.fs.root,
    hashes: new Map(files.map(({ path, hash }) => [path, hash])),
    readsPackages: context.fs.shows('node_modules/@types/index.d.ts'),
    sources: (isWhole ? scripts : mentioningScripts).map(({ path }) => path),
    name,
    starts,
  };
  context.progress('Resolving references with the TypeScript compiler');
  const instance = `${context.fs.root} ${context.inventory.view}`;
  const { targets, isCut } = await context.workers.run(referencesWorker, 'findScriptReferences', request, { instance });
  const groups = targets.map(({ start, kind, definedAt, references }) => {
    const definition = definitions[start];
    const target = definition
      ? describeDefinition({ ...definition, signature: '' })
      : `${definedAt ?? 'external'} ${kind} ${name}`;
    return { heading: `${target}, exact`, references };
  });
  return {
    groups,
    notes: [
      ...(isCut ? [`[More things are named ${name}. Pick one with path or Owner.name.]`] : []),
      ...(isWhole
        ? []
        : [
            `[The workspace is large, so only scripts that mention ${name} were searched. Uses under another name are missing.]`,
          ]),
    ],
  };
}
