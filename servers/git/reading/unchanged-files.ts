import { join } from 'node:path';
import type { Repository } from '../repository.js';
import type { SortedRequest } from './operands.js';
import { sidesOf } from './touched-files.js';

/**
 * Since it may not refresh the index, `git diff --name-only` also lists files that were saved again unchanged.
 * This takes their lines out.
 */
export async function withoutUnchanged(
  repository: Repository,
  request: SortedRequest,
  output: string,
): Promise<string> {
  const listsNames = request.options.some((option) => /^--(name-only|name-status|raw)$/.test(option));
  if (request.subcommand !== 'diff' || !listsNames || request.storedFiles.length > 0) return output;
  const { git, fs } = repository;
  const format = ['--raw', '-z', '--no-abbrev', '--no-renames', '--relative'];
  const raw = await git.text(['diff', ...sidesOf(request), ...format, ...request.operands, '--', ...request.paths]);
  const suspects = Array.from(raw.matchAll(/:(100\d{3}) \1 (\w+) 0+ M\0([^\0\n]+)\0/g), ([, , hash, path = '']) => ({
    hash,
    path,
  }));
  if (suspects.length === 0) return output;
  const files = suspects.map(({ path }) => `${join(fs.root, path)}\n`).join('');
  const hashes = (await git.text(['hash-object', '--stdin-paths'], files)).split('\n');
  const unchanged = new Set(suspects.filter(({ hash }, index) => hash === hashes[index]).map(({ path }) => path));
  return output
    .split('\n')
    .filter((line) => !unchanged.has(line.slice(line.lastIndexOf('\t') + 1)))
    .join('\n');
}
