import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { type FileChange, type FileState, readChanges, writeChanges } from '../file-changes.js';
import { fieldsOf, git } from '../git.js';
import type { Snapshot } from '../protocol.js';

/** With the contents before and in base64, a delivery then stays within one HTTP message. */
export const maxChangeBytes = 10 * 1024 * 1024;

const emptyTree = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';
const kindOfMode: Readonly<Record<string, FileState['kind']>> = {
  100644: 'file',
  100755: 'executable',
  120000: 'link',
};

/** A run's own copy of the workspace. It notices changes through an index of its own, whatever the agent does with git's. */
export class Checkout {
  /** The files as they were last seen, unless they have been written since. */
  private tree?: string;

  private constructor(
    readonly root: string,
    private readonly index: string,
  ) {}

  /** `packs` keeps each commit's objects for the next run. */
  static async create(
    root: string,
    { commit, changes }: Snapshot,
    packs: string,
    fetchPack: () => Promise<Buffer>,
  ): Promise<Checkout> {
    const inGit = (...names: string[]): string => join(root, '.git', ...names);
    for (const folder of ['objects', 'refs', 'info']) mkdirSync(inGit(folder), { recursive: true });
    writeFileSync(inGit('HEAD'), `${commit ?? 'ref: refs/heads/main'}\n`);
    // Git is to keep every byte, and to run no filter.
    writeFileSync(inGit('info', 'attributes'), '* -text -filter -ident -working-tree-encoding\n');
    const checkout = new Checkout(root, inGit('gezel-index'));
    if (commit) {
      cpSync(await packFolder(root, join(packs, commit), fetchPack), inGit('objects', 'pack'), { recursive: true });
      writeFileSync(inGit('shallow'), `${commit}\n`);
      await git(root, ['read-tree', '-u', '--reset', commit]);
      copyFileSync(inGit('index'), checkout.index);
    }
    checkout.tree = commit ?? emptyTree;
    checkout.write(changes);
    return checkout;
  }

  write(changes: readonly FileChange[]): void {
    if (changes.length === 0) return;
    writeChanges(this.root, changes);
    this.tree = undefined;
  }

  /** Runs `work`, and finds what it changed, ignored files aside. */
  async changesDuring(work: () => Promise<unknown>): Promise<FileChange[]> {
    const before = this.tree ?? (await this.look());
    await work();
    this.tree = await this.look();
    const fields = fieldsOf(await git(this.root, ['diff-tree', '-r', '-z', '--no-renames', before, this.tree]));
    const paths = fields.filter((_field, index) => index % 2 === 1);
    const changes: FileChange[] = [];
    for (const [index, change] of readChanges(this.root, paths, maxChangeBytes, "One call's changes").entries()) {
      const [mode = '', , blob = ''] = fields[index * 2]?.slice(1).split(' ') ?? [];
      const kind = kindOfMode[mode];
      const content = kind && (await git(this.root, ['cat-file', 'blob', blob])).toString('base64');
      changes.push({ ...change, before: kind && { kind, content: content ?? '' } });
    }
    return changes;
  }

  private async look(): Promise<string> {
    const env = { GIT_INDEX_FILE: this.index };
    // It fails on a nested repository with no commit, and adds the rest.
    await git(this.root, ['add', '--all', '--ignore-errors'], { env }).catch(() => {});
    return (await git(this.root, ['write-tree'], { env })).toString().trim();
  }
}

const keptPacks = 8;

async function packFolder(repository: string, folder: string, fetchPack: () => Promise<Buffer>): Promise<string> {
  if (existsSync(folder)) return folder;
  const packs = join(folder, '..');
  const older = readdirSync(packs).filter((name) => !name.includes('.'));
  if (older.length >= keptPacks) for (const name of older) rmSync(join(packs, name), { recursive: true, force: true });

  const staged = mkdtempSync(`${folder}.`);
  writeFileSync(join(staged, 'pack-commit.pack'), await fetchPack());
  await git(repository, ['index-pack', join(staged, 'pack-commit.pack')]);
  try {
    renameSync(staged, folder);
  } catch {
    // Another of this worker's runs was first.
    rmSync(staged, { recursive: true });
  }
  return folder;
}
