import * as z from 'zod';
import { count, defineTool, onEntry, workspacePath, write } from '../../../sdk/authoring.js';

export const makeDir = defineTool({
  name: 'make_dir',
  aliases: ['mkdir'],
  description: 'Create a folder and any missing parents. write_file makes its own folders, so this is for empty ones.',
  input: z.object({ path: workspacePath }),
  effects: ({ path }) => [write(path)],
  async run({ path }, { fs }) {
    const created = await fs.mkdir(path);
    return created ? `Created ${path}.` : `${path} already exists.`;
  },
});

export const deletePath = defineTool({
  name: 'delete_path',
  aliases: ['delete_file', 'rm'],
  description:
    "Delete a file or link, or with recursive a folder and all in it. A copy is kept for undo. Refuses the workspace root and a repository's root.",
  input: z.object({ path: workspacePath, recursive: z.boolean().optional() }),
  effects: ({ path }) => [onEntry(write(path))],
  async run({ path, recursive }, { fs }) {
    const files = await fs.remove(path, { recursive });
    return recursive ? `Deleted ${path} (${count(files, 'file')}).` : `Deleted ${path}.`;
  },
});

export const rename = defineTool({
  name: 'rename',
  description:
    'Move or rename a file or folder. toPath is the full new path; missing folders are made. Refuses to replace anything unless overwrite is true.',
  input: z.object({ fromPath: workspacePath, toPath: workspacePath, overwrite: z.boolean().optional() }),
  effects: ({ fromPath, toPath }) => [onEntry(write(fromPath)), onEntry(write(toPath))],
  async run({ fromPath, toPath, overwrite }, { fs }) {
    await fs.move(fromPath, toPath, { overwrite });
    return `Moved ${fromPath} to ${toPath}.`;
  },
});
