import { isAbsolute, posix } from 'node:path';
import { type Context, type Effect, type RecordsSpec, read, readState, ToolError } from '../../sdk/authoring.js';

const records: RecordsSpec = {
  name: 'shell',
  migrations: [
    `CREATE TABLE current_folders (
      workspace TEXT NOT NULL, caller TEXT NOT NULL, gezel TEXT NOT NULL, folder TEXT NOT NULL,
      PRIMARY KEY (workspace, caller, gezel)
    ) STRICT`,
  ],
};

/** What the functions here need, but for `setCurrentFolder`. */
export const findingFolders: readonly Effect[] = [readState('shell'), read('.')];

/** Where the caller's commands run, from the workspace root. */
export function currentFolder({ databases, fs, call }: Context): string {
  const sql = 'SELECT folder FROM current_folders WHERE workspace = ? AND caller = ? AND gezel = ?';
  return databases.records(records).get<{ folder: string }>(sql, fs.root, call.caller, call.gezel)?.folder ?? '.';
}

export function setCurrentFolder({ databases, fs, call }: Context, folder: string): void {
  const sql = 'INSERT OR REPLACE INTO current_folders VALUES (?, ?, ?, ?)';
  databases.records(records).run(sql, fs.root, call.caller, call.gezel, folder);
}

/** An existing folder in the workspace, named from the current one. */
export async function resolveFolder(context: Context, path = '.'): Promise<string> {
  const current = currentFolder(context);
  const isRooted = isAbsolute(path) || path.startsWith('~/');
  const { realPath } = context.fs.locate(isRooted ? path : posix.join(current, path));
  const info = await context.fs.stat(realPath);
  if (info?.kind === 'dir') return realPath;
  if (info) throw new ToolError(`${realPath} is a file, not a folder.`, 'invalid');
  if (realPath === current)
    throw new ToolError(`The current folder, ${current}, is gone. cd with no path returns to the root.`, 'not-found');
  const base = current === '.' || isRooted ? '' : ` Paths start at the current folder, ${current}.`;
  throw new ToolError(`No folder ${realPath}.${base} list_dir shows what there is.`, 'not-found');
}
