import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Overlay } from '../../../policy/sandbox-profiles.js';
import { onEntry, write } from '../../../sdk/effects.js';
import { ToolError } from '../../../sdk/errors.js';
import { textOf } from '../../../sdk/output.js';
import { defineTool, type Tool } from '../../../sdk/tool.js';
import { formatBytes } from '../../../sdk/wording.js';
import { lstatIfPresent } from '../../host/files/system-errors.js';
import { callAndWait } from '../../pipeline/inner-calls.js';
import type { ScriptingCall } from '../scripting-call.js';
import type { StagedChanges } from './overlay.js';

const maxEntries = 5000;
const maxBytes = 256 * 1024 ** 2;
const maxNamed = 20;

/** Makes a program's staged changes real, as one call: judged, shown to the user as a diff, and journalled. */
export async function applyChanges(
  { services, admitted }: ScriptingCall,
  overlay: Overlay,
  changes: StagedChanges,
  startedAt: number,
): Promise<string | undefined> {
  const { written, removed, folders } = changes;
  const entries = written.length + removed.length + folders.length;
  if (entries === 0) return undefined;
  if (entries > maxEntries || written.reduce((total, { size }) => total + size, 0) > maxBytes) {
    throw new ToolError(
      `The script ran, but changed more than ${maxEntries} entries or ${formatBytes(maxBytes)}, so nothing was kept. Work in parts.`,
    );
  }
  const tool = toolFor(overlay, changes, startedAt);
  const paths = written.map(({ path }) => path);
  const { id, outcome, output } = await callAndWait(services, admitted.call, {
    tool: tool.name,
    arguments: { written: paths, removed, folders },
    privateTool: { tool, like: 'write_file' },
  });
  if (outcome !== 'ok') {
    const text = `The script ran, but its changes were not applied. ${textOf(output)}`;
    throw new ToolError(text, outcome === 'denied' ? 'denied' : 'failed');
  }
  return `${textOf(output)} To reverse this: gezel undo ${id}`;
}

function toolFor({ upper, folder }: Overlay, { written, removed, folders }: StagedChanges, startedAt: number): Tool {
  const paths = written.map(({ path }) => path);
  const list = z.array(z.string());
  return defineTool({
    name: 'gezel.apply_changes',
    description: 'Apply what a script wrote.',
    input: z.object({ written: list, removed: list, folders: list }),
    effects: () => [...paths, ...removed, ...folders].map((path) => onEntry(write(path))),
    async run(_args, { fs }) {
      const overtaken = [...paths, ...removed].find(
        (path) => (lstatIfPresent(join(folder, path))?.ctimeMs ?? 0) > startedAt,
      );
      if (overtaken) throw new ToolError(`Something else changed ${overtaken} in the meantime. Run the script again.`);
      const swapped = removed.find((path) => paths.includes(path) || folders.includes(path));
      if (swapped)
        throw new ToolError(`It replaces ${swapped} with another kind of entry. Remove that first, with delete_path.`);

      for (const path of folders) await fs.mkdir(path);
      await fs.edit(paths, async (draft) => {
        for (const { path, mode } of written) draft.write(path, readFileSync(join(upper, path)), { mode });
      });
      for (const path of removed) await fs.remove(path, { recursive: true });
      return [named('Wrote', paths), named('Removed', removed), named('Made the folder', folders)]
        .filter(Boolean)
        .join(' ');
    },
  });
}

function named(verb: string, paths: readonly string[]): string {
  const rest = paths.length > maxNamed ? ` and ${paths.length - maxNamed} more` : '';
  return paths.length === 0 ? '' : `${verb} ${paths.slice(0, maxNamed).join(', ')}${rest}.`;
}
