import { join } from 'node:path';
import * as z from 'zod';
import { defineTool, readState, state } from '../../../sdk/authoring.js';
import { currentFolder, findingFolders, resolveFolder, setCurrentFolder } from '../current-folder.js';

export const cd = defineTool({
  name: 'cd',
  description:
    'Set the folder in which your run_shell and bash_background commands start. It stays inside the workspace; with no path it returns to the root. Paths in all other tools still start at the root.',
  input: z.object({ path: z.string().max(4096).optional().describe('From the current folder') }),
  effects: () => [...findingFolders, state('shell')],
  async run({ path }, context) {
    const folder = path && path !== '~' ? await resolveFolder(context, path) : '.';
    setCurrentFolder(context, folder);
    return `Commands now start in ${join(context.fs.root, folder)}`;
  },
});

export const pwd = defineTool({
  name: 'pwd',
  description: 'The folder in which your run_shell and bash_background commands start, as an absolute path.',
  input: z.object({}),
  effects: () => [readState('shell')],
  run: async (_args, context) => join(context.fs.root, currentFolder(context)),
});
