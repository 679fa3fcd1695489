import { posix } from 'node:path';
import * as z from 'zod';
import { type Files, messageOf, ToolError } from '../../../sdk/authoring.js';
import { findJsonProblem } from '../../common/syntax/json.js';
import { decodeText } from '../../common/text/charset.js';

/** npm, too, passes over a value that is not text. */
const texts = z
  .record(z.string(), z.unknown())
  .catch({})
  .transform((record) => new Map(Object.entries(record).filter(isTextEntry)));
const text = z.string().optional().catch(undefined);

const schema = z.object({
  name: text,
  version: text,
  packageManager: text,
  bin: z.union([z.string(), texts]),
  scripts: texts,
  dependencies: texts,
  devDependencies: texts,
  optionalDependencies: texts,
});

export type PackageJson = z.output<typeof schema>;

export async function readPackageJson(files: Files, folder: string): Promise<PackageJson | undefined> {
  const path = posix.join(folder, 'package.json');
  if (!(await files.stat(path))) return undefined;
  const { text } = await decodeText(await files.read(path), path);
  try {
    return schema.parse({ bin: {}, ...JSON.parse(text) });
  } catch (error) {
    const problem = findJsonProblem(text, false);
    const cause = problem ? `line ${problem.line}: ${problem.message}` : messageOf(error);
    throw new ToolError(`${path} is not valid JSON (${cause}). Package managers cannot read it either; fix it first.`);
  }
}

export async function requirePackageJson(files: Files, folder: string): Promise<PackageJson> {
  const manifest = await readPackageJson(files, folder);
  if (manifest) return manifest;
  const { paths } = await files.find({ path: '.', include: ['package.json'] });
  const folders = paths.slice(0, 10).map((path) => posix.dirname(path));
  const hint = folders.length > 0 ? ` Set folder to one that has: ${folders.join(', ')}.` : '';
  throw new ToolError(`There is no package.json in ${folder === '.' ? 'the root' : folder}.${hint}`, 'not-found');
}

/** An installed dependency's own file. Nothing if it is missing, broken, withheld or linked from outside. */
export async function installedPackage(files: Files, folder: string, name: string): Promise<PackageJson | undefined> {
  for (const above of foldersUpFrom(folder)) {
    const found = await readPackageJson(files, posix.join(above, 'node_modules', name)).catch(() => undefined);
    if (found) return found;
  }
  return undefined;
}

/** Each command that a package offers, with its file. */
export function binariesOf({ name = '', bin }: PackageJson): ReadonlyMap<string, string> {
  return typeof bin === 'string' ? new Map([[posix.basename(name), bin]]) : bin;
}

/** The folder itself, then each one above it, as far as the root. */
export function foldersUpFrom(folder: string): string[] {
  return folder === '.' ? ['.'] : [folder, ...foldersUpFrom(posix.dirname(folder))];
}

function isTextEntry(entry: [string, unknown]): entry is [string, string] {
  return typeof entry[1] === 'string';
}
