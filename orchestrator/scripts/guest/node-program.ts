/** The process that runs a plain Node program. It adds TypeScript and the project's private packages to what Node does. */
import { mkdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { createRequire, Module } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import { isTypeScript, sdkModuleOf, spellingsOf } from '../source/specifiers.js';
import { type Found, importNatively, ModuleGraph } from './module-graph.js';
import { neverSettles, type ProgramJob } from './protocol.js';
import { clearSurroundings, confineBuiltins } from './surroundings.js';

const job: ProgramJob = JSON.parse(readFileSync(0, 'utf8'));
const load = createRequire(__filename);

function codeOf(path: string, source = textOf(path)): string {
  if (!isTypeScript(path)) return source;
  const { stripTypes }: typeof import('../source/strip-types.js') = load('./strip-types.cjs');
  return stripTypes(source, path);
}

function textOf(path: string): string {
  const bytes = readFileSync(path);
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  return new TextDecoder(encoding).decode(bytes);
}

/** Nothing for CommonJS, which Node's own loader runs. */
function asModule(path: string): Found | undefined {
  if (/\.(c[jt]s|json|node)$/.test(path)) return undefined;
  const code = codeOf(path);
  return /\.m[jt]s$/.test(path) || !isCommonJs(code) ? { id: pathToFileURL(path).href, code } : undefined;
}

function isCommonJs(code: string): boolean {
  try {
    compileFunction(code.replace(/^#!.*/, ''), ['exports', 'require', 'module', '__filename', '__dirname']);
    return true;
  } catch {
    return false;
  }
}

function find(specifier: string, importer: string): Found | Promise<Found> {
  if (sdkModuleOf(specifier))
    throw new Error(`${specifier} is for SDK scripts. Run this file with run_installed_script.`);
  if (!/^(\.{0,2}\/|file:)/.test(specifier))
    return importNatively(specifier, [
      fileURLToPath(importer),
      ...(job.packages ? [join(job.packages, 'script.js')] : []),
    ]);

  const wanted = fileURLToPath(new URL(specifier, importer));
  const path = spellingsOf(wanted).find((spelling) => statSync(spelling, { throwIfNoEntry: false })?.isFile());
  if (!path) throw new Error(`${fileURLToPath(importer)} imports ${specifier}, which does not exist.`);
  const module = asModule(realpathSync(path));
  if (module) return module;
  const exported = load(path);
  return { exports: { ...exported, default: exported } };
}

function runModule(found: Found): void {
  const stalled = (): never => {
    throw new Error(neverSettles);
  };
  process.once('beforeExit', stalled);
  new ModuleGraph(find).run(found).finally(() => process.off('beforeExit', stalled));
}

clearSurroundings();
confineBuiltins(job.scratch);
// Otherwise a busy loop's output piles up in here, and is lost at the deadline.
for (const stream of [process.stdout, process.stderr]) Object(stream)._handle?.setBlocking(true);
if (job.makeFolder) mkdirSync(job.makeFolder, { recursive: true });
process.argv.splice(1, Number.POSITIVE_INFINITY, job.path, ...job.args);
for (const extension of ['.ts', '.cts'])
  load.extensions[extension] = (module, path) => Object(module)._compile(codeOf(path), path);

const main =
  job.source === undefined
    ? asModule(job.path)
    : { id: pathToFileURL(job.path).href, code: codeOf(job.path, job.source) };
if (main) runModule(main);
else Object(Module)._load(job.path, null, true);
