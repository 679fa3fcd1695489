import { count, ToolError } from '../../../sdk/authoring.js';
import { parseRemoteAddress, withoutLogins } from '../../common/git/remote-address.js';
import type { Repository } from '../repository.js';
import { type Change, listed } from './change.js';
import { describeFiles } from './committing.js';

/** One branch, to its own name, and never by force. */
export async function pushing(repository: Repository, name?: string, chosenRemote?: string): Promise<Change> {
  const { git } = repository;
  const branch = name ?? (await repository.currentBranch());
  if (branch === undefined) throw new ToolError('HEAD is on no branch. Create one with the action branch.', 'invalid');
  const ref = `refs/heads/${branch}`;
  const tip = await git.answer(['show-ref', '--verify', '--hash', ref]);
  if (!tip) throw new ToolError(`There is no branch ${branch} with a commit to push.`, 'not-found');
  const setting = (key: string): Promise<string | undefined> => git.answer(['config', '--get', key]);
  const tracked = await setting(`branch.${branch}.remote`);
  const usual = (await setting(`branch.${branch}.pushRemote`)) ?? (await setting('remote.pushDefault')) ?? tracked;
  const remotes = await repository.remotes();
  const remote = chosenRemote ?? remotes.find((each) => each === usual) ?? remotes[0];
  if (remote === undefined || !remotes.includes(remote)) {
    const fix = remotes.length > 0 ? `There are: ${remotes.join(', ')}.` : '`git remote add origin URL` adds one.';
    throw new ToolError(`The repository has no remote${remote ? ` ${remote}` : ''}. ${fix}`, 'not-found');
  }

  const addresses = (await git.text(['remote', 'get-url', '--push', '--all', '--', remote])).trim().split('\n');
  const unsent = [tip, '--not', `--remotes=${remote}`, '--'];
  const commits = await git.list(['log', '-z', '--no-color', '--format=%h %s', ...unsent]);
  const files = await git.list(['log', '-z', '--format=', '--name-only', '--no-renames', '--no-relative', ...unsent]);
  const destination = `${branch} on ${remote} (${withoutLogins(addresses.join(', '))})`;
  return {
    args: [
      'push',
      '--no-follow-tags',
      '--recurse-submodules=no',
      ...(tracked ? [] : ['--set-upstream']),
      '--',
      remote,
      `${ref}:${ref}`,
    ],
    description: [
      `Push to ${destination}. By the last fetch, it lacks ${count(commits.length, 'commit')}:`,
      ...listed(commits),
      ...(files.length > 0 ? ['Files in them:', ...describeFiles(repository, [...new Set(files)])] : []),
    ].join('\n'),
    state: [tip, addresses],
    effects: addresses.map((address) => ({
      kind: 'send',
      host: parseRemoteAddress(address)?.host,
      subject: `a push to ${destination}`,
    })),
  };
}
