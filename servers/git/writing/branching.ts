import { count, onEntry, ToolError, write } from '../../../sdk/authoring.js';
import { comparisonOptions } from '../reading/touched-files.js';
import type { Repository } from '../repository.js';
import type { Change } from './change.js';
import { describeFiles } from './committing.js';

/** Switches to a branch, which is created if there is none of that name. */
export async function branching(repository: Repository, name: string, from: string | undefined): Promise<Change> {
  const { git } = repository;
  if ((await git.answer(['check-ref-format', '--branch', name])) !== name)
    throw new ToolError(`${JSON.stringify(name)} cannot be a branch's name. Use one like fix/login-form.`, 'invalid');
  const existing = await repository.commitOf(`refs/heads/${name}`);
  if (existing && from !== undefined)
    throw new ToolError(`The branch ${name} exists. Leave out from to switch to it, or pick another name.`, 'invalid');
  const start = from ?? (existing ? undefined : await remoteBranch(repository, name));
  const head = await repository.commitOf('HEAD');
  const target = existing ?? (start === undefined ? head : await repository.commitOf(start));
  if (start !== undefined && !target) throw new ToolError(`There is no commit or branch ${start}.`, 'not-found');

  const format = [...comparisonOptions, '--name-only', '--no-renames', '--no-relative', '-z'];
  const comparison = head ? ['diff', ...format, head] : ['ls-tree', '-r', '--name-only', '--full-tree', '-z'];
  const changed = target ? await git.list([...comparison, target, '--']) : [];
  const destination = existing ? [name] : ['--create', name, ...(start === undefined ? [] : [start])];
  const what = existing
    ? `Switch to the branch ${name}`
    : `Create the branch ${name} at ${start ?? 'HEAD'} and switch to it`;
  return {
    args: ['switch', '--no-overwrite-ignore', ...destination],
    description: [
      `${what}, which changes ${count(changed.length, 'file')}.`,
      ...describeFiles(repository, changed),
    ].join('\n'),
    state: [head, target],
    effects: changed.flatMap((file) => repository.pathOf(file) ?? []).map((path) => onEntry(write(path))),
  };
}

/** A branch that so far only a remote has is continued, not begun again. */
async function remoteBranch(repository: Repository, name: string): Promise<string | undefined> {
  for (const remote of await repository.remotes())
    if (await repository.commitOf(`refs/remotes/${remote}/${name}`)) return `${remote}/${name}`;
  return undefined;
}
