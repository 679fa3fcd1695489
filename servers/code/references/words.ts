import type { Context } from '../../../sdk/authoring.js';
import { codeWorker, maxSourceBytes } from '../facets.js';
import type { Findings } from './reference.js';

const maxParsedFiles = 1000;

/** Lines that hold the name as a word, in files that a search has let through. */
export async function wordReferences(context: Context, name: string, mentions: readonly string[]): Promise<Findings> {
  const paths: string[] = [];
  for (const path of mentions.slice(0, maxParsedFiles)) {
    if (((await context.fs.stat(path))?.size ?? 0) <= maxSourceBytes) paths.push(path);
  }
  const references =
    paths.length > 0
      ? await context.workers.run(codeWorker, 'linesUsingName', { root: context.fs.root, paths, name })
      : [];
  const heading = `${name}, not exact: fell back to matching the word, so other things of that name may be among these`;
  const skipped = mentions.length - paths.length;
  return {
    groups: references.length > 0 ? [{ heading, references }] : [],
    notes:
      skipped > 0
        ? [
            `[Skipped ${skipped} of the ${mentions.length} files that mention it, as too large or too many. Narrow it with glob.]`,
          ]
        : [],
  };
}
