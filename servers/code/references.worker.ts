import type { ts } from 'ts-morph';
import type { Reference } from './references/reference.js';
import { indirectReferences, namesIn } from './worker/indirect-references.js';
import { type ProjectFiles, TypeScriptProject } from './worker/typescript-project.js';
import { linesAt } from './worker/word-references.js';

const maxTargets = 20;

export interface ScriptRequest extends ProjectFiles {
  /** The files to look in. */
  readonly sources: readonly string[];
  readonly name: string;
  /** Where to start: a definition's name, or without a line every use of the name in that file. */
  readonly starts: readonly { readonly path: string; readonly line?: number; readonly column?: number }[];
}

export interface ScriptTarget {
  /** Which of the request's starts led to it. */
  readonly start: number;
  readonly kind: string;
  /** Missing for something that is defined outside the workspace's sources. */
  readonly definedAt?: string;
  readonly references: readonly Reference[];
}

let kept: { readonly layout: string; readonly project: TypeScriptProject } | undefined;

/** One entry for each distinct thing that the starts refer to. */
export async function findScriptReferences(
  request: ScriptRequest,
): Promise<{ targets: ScriptTarget[]; isCut: boolean }> {
  const project = projectFor(request);
  await project.load(request.sources);
  const service = project.project.getLanguageService().compilerObject;
  const program = service.getProgram();
  if (!program) return { targets: [], isCut: false };
  const files = request.sources.flatMap((path) => program.getSourceFile(`/${path}`) ?? []);
  const seen = new Set<string>();
  const targets: ScriptTarget[] = [];
  for (const [start, { path, line, column }] of request.starts.entries()) {
    const file = program.getSourceFile(`/${path}`);
    if (!file) continue;
    const names = new Map(namesIn(file, request.name).map((name) => [name.getStart(file), name]));
    for (const offset of line === undefined ? names.keys() : [offsetOf(file, line, column)]) {
      if (seen.has(`/${path} ${offset}`)) continue;
      if (targets.length === maxTargets) return { targets, isCut: true };
      const symbols = service.findReferences(`/${path}`, offset) ?? [];
      const origin = (symbols.find(({ definition }) => definition.kind !== 'alias') ?? symbols[0])?.definition;
      if (!origin) continue;
      const name = names.get(offset);
      const indirect = name ? indirectReferences(program, files, name).map(spanOf) : [];
      const entries = [...symbols.flatMap(({ references }) => references), ...indirect];
      for (const { fileName, textSpan } of entries) seen.add(`${fileName} ${textSpan.start}`);
      const [place] = referencesOf([origin], program, request);
      const definedAt = place && `${place.path}:${place.line}`;
      targets.push({ start, kind: origin.kind, definedAt, references: referencesOf(entries, program, request) });
    }
  }
  return { targets, isCut: false };
}

/** Which module an import means can change with any new file or manifest, so those start a new project. */
function projectFor(request: ScriptRequest): TypeScriptProject {
  const { hashes, sources } = request;
  const isWhole = [...hashes.keys()].filter((path) => !path.endsWith('.json')).length === sources.length;
  const layout = JSON.stringify(
    [...hashes].map(([path, hash]) => (isWhole && !path.endsWith('.json') ? path : path + hash)),
  );
  if (kept?.layout !== layout) kept = { layout, project: new TypeScriptProject(request) };
  kept.project.files = request;
  return kept.project;
}

/** The compiler's own lines also end at characters that the index's do not. */
function offsetOf(file: ts.SourceFile, line: number, column = 1): number {
  const before = file.text.split('\n', line - 1);
  return before.reduce((sum, text) => sum + text.length + 1, 0) + column - 1;
}

function spanOf(node: ts.Node): ts.DocumentSpan {
  return { fileName: node.getSourceFile().fileName, textSpan: { start: node.getStart(), length: node.getWidth() } };
}

function referencesOf(entries: readonly ts.DocumentSpan[], program: ts.Program, { hashes }: ProjectFiles): Reference[] {
  const fileNames = [...new Set(entries.map(({ fileName }) => fileName))].sort();
  return fileNames.flatMap((fileName) => {
    const file = hashes.has(fileName.slice(1)) ? program.getSourceFile(fileName) : undefined;
    if (!file) return [];
    const offsets = entries.filter((entry) => entry.fileName === fileName).map(({ textSpan }) => textSpan.start);
    const inCode = offsets.filter((offset) => !isInComment(file, offset)).sort((left, right) => left - right);
    return [...linesAt(fileName.slice(1), file.text, inCode)];
  });
}

/** The compiler counts `{@link name}` as a reference. A comment lies before the start of the node that it belongs to. */
function isInComment(file: ts.SourceFile, offset: number): boolean {
  const childAt = (parent: ts.Node): ts.Node | undefined =>
    parent.forEachChild((node) => (node.pos <= offset && offset < node.end ? node : undefined));
  let innermost: ts.Node = file;
  for (let child = childAt(file); child; child = childAt(child)) innermost = child;
  return offset < innermost.getStart(file);
}
