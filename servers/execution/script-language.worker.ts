import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Project, ts } from 'ts-morph';

export interface SdkTypes {
  /** The SDK's declaration files, which appear as `/sdk`. */
  readonly folder: string;
  /** Each import's file. */
  readonly paths: Record<string, string[]>;
  /** The declarations of the tools' arguments. */
  readonly tools: string;
}

interface Script {
  readonly sdk: SdkTypes;
  readonly source: string;
}

const scriptFile = '/script.ts';
const maxCompletions = 300;
/** Details are slow to work out, so only a short list, such as an object's members, has them. */
const maxDetailed = 40;
/** A module or a global that is not found. The sandbox has files, packages and globals that are not in view here. */
const outOfView = /^Cannot find (module|name '(process|Buffer|require|node:))/;

let project: Project | undefined;

export function complete({
  offset,
  ...script
}: Script & { offset: number }): { label: string; kind: string; signature?: string; documentation?: string }[] {
  const service = serviceFor(script);
  const typed = script.source.slice(Math.max(0, offset - 100), offset).match(/[\w$]*$/)?.[0] ?? '';
  const entries = (service.getCompletionsAtPosition(scriptFile, offset, {})?.entries ?? [])
    .filter(({ name, kind }) => kind !== 'warning' && name.toLowerCase().includes(typed.toLowerCase()))
    .slice(0, maxCompletions);
  return entries.map(({ name, kind }) => {
    if (entries.length > maxDetailed) return { label: name, kind };
    const details = service.getCompletionEntryDetails(scriptFile, offset, name, {}, undefined, {}, undefined);
    const [signature, documentation] = [details?.displayParts, details?.documentation].map(ts.displayPartsToString);
    return { label: name, kind, signature, documentation };
  });
}

export function findProblems(script: Script): { from: number; to: number; message: string }[] {
  const service = serviceFor(script);
  return [...service.getSyntacticDiagnostics(scriptFile), ...service.getSemanticDiagnostics(scriptFile)]
    .map(({ start = 0, length = 0, messageText }) => ({
      from: start,
      to: start + length,
      message: ts.flattenDiagnosticMessageText(messageText, '\n'),
    }))
    .filter(({ message }) => !outOfView.test(message));
}

function serviceFor({ sdk, source }: Script): ts.LanguageService {
  project ??= createProject(sdk);
  project.createSourceFile(scriptFile, source, { overwrite: true });
  return project.getLanguageService().compilerObject;
}

function createProject({ folder, paths, tools }: SdkTypes): Project {
  const created = new Project({
    useInMemoryFileSystem: true,
    compilerOptions: {
      target: ts.ScriptTarget.ES2023,
      lib: ['lib.es2023.d.ts', 'lib.webworker.d.ts'],
      module: ts.ModuleKind.Preserve,
      moduleDetection: ts.ModuleDetectionKind.Force,
      strict: true,
      paths: Object.fromEntries(
        Object.entries(paths).map(([name, files]) => [name, files.map((file) => file.slice(1))]),
      ),
    },
  });
  for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    if (name.endsWith('.d.ts')) created.createSourceFile(`/sdk/${name}`, readFileSync(join(folder, name), 'utf8'));
  }
  created.createSourceFile('/sdk/tools.d.ts', tools);
  return created;
}
