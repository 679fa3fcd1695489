import * as z from 'zod';
import { defineTool, workspacePath, write } from '../../../sdk/authoring.js';
import { describeEdit, type EditedText, partial } from '../editing/edit-text.js';
import { applyFilePatch, namePatches, pathsOf } from '../editing/patch-files.js';

export const applyPatch = defineTool({
  name: 'apply_patch',
  aliases: ['applyPatch'],
  description:
    'Apply a unified diff: hunks for the file in path, or a diff with headers that edits, creates, renames or deletes several files. A bare @@ works where the context is unique. All of it applies, or none.',
  input: z.object({ path: workspacePath.optional(), diff: z.string(), partial }),
  mayAlso: ['write'],
  effects: ({ path, diff }) => pathsOf(namePatches(diff, path)).map(write),
  async run(args, { fs, workers }) {
    const patches = namePatches(args.diff, args.path);
    const results = await fs.edit(pathsOf(patches), async (draft) => {
      const applied: (EditedText | string)[] = [];
      for (const patch of patches) applied.push(await applyFilePatch(draft, patch));
      return applied;
    });
    const reports = results.map((result) =>
      typeof result === 'string' ? result : describeEdit(result, workers, args.partial),
    );
    return (await Promise.all(reports)).join('\n');
  },
});
