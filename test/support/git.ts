import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { connect } from './gateway.js';
import { Scratch, writeWithFolders } from './scratch.js';

/** A client on a repository whose branch `main` has one commit with these files, unless there are none. */
export async function repositoryWith(files, { args = [], policy, settings, folder = '.', ...options } = {}) {
  const scratch = new Scratch(files);
  writeWithFolders(join(scratch.userHome, '.gitconfig'), '[user]\nname = Test\nemail = test@example.com\n');
  const git = (...words) =>
    execFileSync('git', words, { cwd: scratch.workspace, env: scratch.env, encoding: 'utf8', stdio: 'pipe' }).trim();
  const commit = (message, changes = {}) => {
    for (const [path, content] of Object.entries(changes)) scratch.write(path, content);
    git('add', '--all');
    git('commit', '--message', message);
  };
  git('init', '--initial-branch=main');
  if (Object.keys(files).length > 0) commit('First');
  if (policy) scratch.configure('policy.json', policy);
  if (settings) scratch.configure('settings.json', settings);
  const connection = await connect(scratch, args, { cwd: scratch.path(folder), ...options });
  return Object.assign(connection, { scratch, git, commit });
}
