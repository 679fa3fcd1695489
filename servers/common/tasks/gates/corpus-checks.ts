import { ToolError } from '../../../../sdk/authoring.js';
import { type CheckResult, jsonValid, type WorkspaceLike } from '../../../../sdk/script/checks/index.js';
import { fail, pass, some } from '../../../../sdk/script/checks/result.js';
import { filesIn } from '../../../../sdk/script/checks/workspace.js';

/** As `publishCorpusBatches` has it. */
const manifestSuffix = '-files.json';

interface Corpus {
  readonly file: string;
  readonly corpusDir: string;
}

/** The text names each path of the corpus. */
export async function corpusCoverage(text: string, corpus: Corpus, artifacts: WorkspaceLike): Promise<CheckResult> {
  const absent = (await pathsOf(corpus, artifacts)).filter((path) => !text.includes(path));
  return absent.length === 0 ? pass('It covers the corpus.') : fail(`It does not cover ${some(absent)}.`);
}

/** The text is a JSON list of batches, whose `paths` hold each path of the corpus once. */
export async function corpusBatches(text: string, corpus: Corpus, artifacts: WorkspaceLike): Promise<CheckResult> {
  const batched = jsonValid(text).ok ? pathsIn(JSON.parse(text)) : undefined;
  if (!batched) return fail('It has to be a JSON list of batches, each with a list of paths.');
  const wanted = new Set(await pathsOf(corpus, artifacts));
  const extra = batched.filter((path) => !wanted.delete(path));
  if (wanted.size > 0) return fail(`No batch holds ${some([...wanted])}.`);
  return extra.length === 0 ? pass('It covers the corpus.') : fail(`Repeated, or not in the corpus: ${some(extra)}.`);
}

/** Those that its manifest lists, or without one, its files. */
async function pathsOf({ file, corpusDir }: Corpus, artifacts: WorkspaceLike): Promise<string[]> {
  const files = (await filesIn(artifacts, corpusDir)).filter((path) => path !== file);
  if (files.length === 0) throw new ToolError(`The artifacts have no corpus in ${corpusDir}.`);
  const manifest = files.find((path) => path.endsWith(manifestSuffix));
  const listed = manifest && pathsIn(JSON.parse((await artifacts.read(manifest)) ?? '{}').batches);
  return listed || files;
}

function pathsIn(batches: unknown): string[] | undefined {
  const isSound = Array.isArray(batches) && batches.every((batch) => Array.isArray(batch?.paths));
  return isSound ? batches.flatMap(({ paths }) => paths) : undefined;
}
