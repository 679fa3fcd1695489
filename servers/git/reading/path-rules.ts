import { ToolError } from '../../../sdk/authoring.js';
import type { Access, Repository } from '../repository.js';
import type { SortedRequest } from './operands.js';
import { tracedFilesOf } from './request.js';
import { formerNames, touchedFiles } from './touched-files.js';

/** Leaving out a file can bring another commit into view, with further files. */
const maxRounds = 8;
/** Windows allows a command line 32,767 characters. */
const maxExclusionChars = 24_000;

/** The request with pathspecs that keep every withheld file out of its output, and how many those are. */
export async function withinRules(
  repository: Repository,
  request: SortedRequest,
  access: Access,
): Promise<{ request: SortedRequest; withheld: number }> {
  const { subcommand, options, paths, storedFiles } = request;
  const isAboutNamedFiles = subcommand === 'blame' || (subcommand === 'diff' && storedFiles.length > 0);
  const followed = [...tracedFilesOf(request), ...(options.includes('--follow') ? paths : [])];
  if (isAboutNamedFiles) for (const path of paths) repository.fs.locate(path);
  for (const path of followed) await requireOpenPast(repository, request, path, access);
  if (isAboutNamedFiles || followed.length > 0) return { request, withheld: 0 };

  const withheld = new Set<string>();
  let narrowed = repository.prefix === '' ? request : excluding(request, []);
  for (let round = 0; round < maxRounds; round++) {
    const found = [...new Set(await touchedFiles(repository, narrowed))].filter(
      (name) => !repository.shows(name, access),
    );
    if (found.length === 0) return { request: narrowed, withheld: withheld.size };
    for (const name of found) withheld.add(name);
    const exclusions = [
      ...new Set([...withheld].map((name) => `:(top,literal,exclude)${widestWithheld(repository, name)}`)),
    ];
    if (exclusions.join(' ').length > maxExclusionChars) break;
    narrowed = excluding(request, exclusions);
  }
  throw new ToolError(
    'Too many of these files are withheld by path rules. Name the paths that you need after "--".',
    'denied',
  );
}

/** Git takes no exclusions while it follows a file through renames. */
async function requireOpenPast(
  repository: Repository,
  request: SortedRequest,
  path: string,
  access: Access,
): Promise<void> {
  const starts = request.options.filter((option) => /^--(all|branches|tags|remotes)(=|$)/.test(option));
  const names = await formerNames(repository, [...starts, ...request.operands], path);
  if (names.every((name) => repository.shows(name, access))) return;
  throw new ToolError(`The history of ${path} leads to a withheld file. Ask without --follow and -L.`, 'denied');
}

function excluding(request: SortedRequest, exclusions: readonly string[]): SortedRequest {
  const { subcommand, options, paths } = request;
  if (paths.length > 0) return { ...request, paths: [...paths, ...exclusions] };
  // A pathspec would also drop the commits that have nothing left to show.
  const keepCommits = subcommand === 'log' || subcommand === 'show' ? ['--full-history', '--sparse'] : [];
  return { ...request, options: [...options, ...keepCommits], paths: ['.', ...exclusions] };
}

/** The outermost withheld folder around a file, or else the file. */
function widestWithheld(repository: Repository, name: string): string {
  const parts = name.split('/');
  const folders = parts.slice(0, -1).map((_part, index) => parts.slice(0, index + 1).join('/'));
  const isWithheld = (folder: string): boolean =>
    !repository.prefix.startsWith(`${folder}/`) && !repository.shows(folder, 'look');
  return folders.find(isWithheld) ?? name;
}
