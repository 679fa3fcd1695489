import { ToolError } from '../../../sdk/authoring.js';
import type { Repository } from '../repository.js';
import { type GitRequest, scopeOf, storedFileOf } from './request.js';

/** People compare with it to see a first commit. */
const emptyTree = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';

/** A request whose operands are known to be commits, or files under their real names. */
export interface SortedRequest extends GitRequest {
  /** The operands that are `REVISION:path`. */
  readonly storedFiles: readonly string[];
}

/** Moves paths behind `--`. A file or folder that is named by its hash alone is refused, since no rule could match it. */
export async function sortOperands(repository: Repository, request: GitRequest): Promise<SortedRequest> {
  const takesRevisions = request.subcommand !== 'status' && request.subcommand !== 'ls-files';
  const operands: string[] = [];
  const storedFiles: string[] = [];
  const paths: string[] = [];
  for (const operand of request.operands) {
    const storedFile = takesRevisions ? await checkedStoredFile(repository, operand) : undefined;
    if (storedFile) storedFiles.push(storedFile);
    if (storedFile || (takesRevisions && (await namesCommits(repository, operand))))
      operands.push(storedFile ?? operand);
    else if (!takesRevisions || (await isPathspec(repository, operand))) paths.push(operand);
    else throw await unknownOperand(repository, operand);
  }
  paths.push(...request.paths);
  // Given a path outside the repository, `git diff` would compare any two files on the machine.
  for (const path of paths) await repository.fs.stat(scopeOf(path));
  return { ...request, operands, storedFiles, paths };
}

async function checkedStoredFile({ git, fs }: Repository, operand: string): Promise<string | undefined> {
  const stored = storedFileOf(operand);
  if (!stored) return undefined;
  await fs.stat(stored.path);
  const name = `${stored.revision}:./${stored.path}`;
  if ((await git.text(['cat-file', '-t', name])).trim() !== 'blob')
    throw new ToolError(`${operand} is a folder. Name a file in it, or use ls-files.`, 'invalid');
  // Below the hash of a folder, a file has another path than its real one.
  const isInIndex = /^(:\d)?$/.test(stored.revision);
  if (!isInIndex) await git.text(['rev-parse', '--verify', `${stored.revision}^{commit}`]);
  fs.locate(stored.path);
  return name;
}

async function namesCommits({ git }: Repository, operand: string): Promise<boolean> {
  const hashes = (await git.answer(['rev-parse', '--revs-only', operand, '--']))?.match(/[\da-f]{40,}/g);
  if (!hashes) return false;
  const questions = hashes.filter((hash) => hash !== emptyTree).map((hash) => `${hash}^{commit}\n`);
  if ((await git.text(['cat-file', '--batch-check'], questions.join(''))).includes(' missing'))
    throw new ToolError(`${operand} is not a commit. Name a file as REVISION:path.`, 'invalid');
  return true;
}

async function isPathspec({ fs }: Repository, operand: string): Promise<boolean> {
  return /^:|[*?[]/.test(operand) || (await fs.stat(operand)) !== undefined;
}

async function unknownOperand(repository: Repository, operand: string): Promise<ToolError> {
  const fix = (await repository.commitOf('HEAD'))
    ? 'Put a deleted file after "--".'
    : 'This branch has no commits yet; status and diff --cached show what is there.';
  return new ToolError(`${operand} is neither a revision nor a file. ${fix}`, 'not-found');
}
