import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { ToolError } from '../../sdk/errors.js';
import type { NewProjectOptions } from '../../sdk/projects.js';
import type { Store } from '../store/store.js';
import { withStagingFolder } from './files/new-tree.js';
import { explainSystemError, lstatIfPresent } from './files/system-errors.js';
import { Wall } from './files/wall.js';
import { realFolder } from './workspaces.js';

/** The workspace is filled aside and then moved into place, so a failure or a kill leaves no half of one. Returns the id. */
export async function createProject(
  { home, projects }: Store,
  name: string,
  { key, fill }: NewProjectOptions,
): Promise<string> {
  const workspaceOf = (id: string): string => home.file('projects', id, 'workspace');
  const earlier = projects.withKey(key ?? null);
  if (earlier !== undefined && existsSync(workspaceOf(earlier))) return earlier;

  return withStagingFolder(home, async (staged) => {
    const folder = realFolder(staged);
    const wall = new Wall(folder, 'the new workspace');
    await fill?.({ folder, add: (path, content) => addFile(wall, path, content) });
    const id = projects.create(name, key);
    home.folder('projects', id);
    renameSync(folder, workspaceOf(id));
    return id;
  });
}

function addFile(wall: Wall, path: string, content: string): void {
  const { absolute } = wall.locate(path);
  if (lstatIfPresent(absolute))
    throw new ToolError(`${path} is taken in the new workspace. Pick another path.`, 'invalid');
  try {
    mkdirSync(dirname(absolute), { recursive: true });
    writeFileSync(absolute, content, { flag: 'wx' });
  } catch (error) {
    throw explainSystemError(error, `write ${path}`);
  }
}
