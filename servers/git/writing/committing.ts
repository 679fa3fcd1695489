import { count, ToolError } from '../../../sdk/authoring.js';
import { readGit } from '../reading/read-git.js';
import { parseRequest } from '../reading/request.js';
import { comparisonOptions } from '../reading/touched-files.js';
import type { Repository } from '../repository.js';
import { type Change, listed } from './change.js';

export async function committing(repository: Repository, message: string): Promise<Change> {
  const { git } = repository;
  const staged = ['diff', '--cached', ...comparisonOptions, '--no-renames', '--no-relative', '-z'];
  const names = await git.list([...staged, '--name-only']);
  if (names.length === 0 && !(await repository.commitOf('MERGE_HEAD')))
    throw new ToolError('Nothing is staged. Use the action add first.', 'invalid');
  const outside = names.filter((name) => repository.pathOf(name) === undefined);
  if (outside.length > 0)
    throw new ToolError(
      `The commit would take along ${count(outside.length, 'staged file')} outside the workspace. The user has to commit or unstage those.`,
      'denied',
    );
  const withheld = names.filter((name) => !repository.shows(name, 'look'));
  if (withheld.length > 0)
    throw new ToolError(
      `The commit would take along ${count(withheld.length, 'staged file')} under a path rule, or linked to outside the workspace. The user has to commit or unstage those.`,
      'denied',
    );
  const branch = await repository.currentBranch();
  const patch = await readGit(repository, parseRequest('diff', ['--cached', '--patch']));
  return {
    args: ['commit', `--message=${message}`],
    description: [`Commit to ${branch ?? 'a detached HEAD'}:`, ...describeFiles(repository, names), patch].join('\n'),
    state: [branch, await repository.commitOf('HEAD'), await git.text([...staged, '--raw', '--no-abbrev'])],
  };
}

/** What a commit or a push holds. The caller reads this too, so withheld files are only counted. */
export function describeFiles(repository: Repository, names: readonly string[]): string[] {
  const visible = names.filter((name) => repository.shows(name, 'look'));
  const sensitive = new Set(visible.filter((name) => !repository.shows(name, 'read')));
  const hidden = names.length - visible.length;
  return [
    ...listed([
      ...[...sensitive].map((name) => `${name} (may hold keys)`),
      ...visible.filter((name) => !sensitive.has(name)),
    ]),
    ...(hidden > 0 ? [`  and ${count(hidden, 'file')} under a path rule or outside the workspace`] : []),
  ];
}
