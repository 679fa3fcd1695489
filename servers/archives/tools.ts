import assert from 'node:assert';
import * as z from 'zod';
import { type Context, defineTool, defineWorker, read, workspacePath, write } from '../../sdk/authoring.js';
import type { ArchiveRequest, Extraction, ExtractRequest } from './archive.js';
import archiveSettings from './archives.settings.js';
import { describeExtraction, describeListing, previewExtraction } from './wording.js';

const reader = defineWorker<typeof import('./archive.worker.js')>({
  name: 'archive',
  heapMegabytes: 1024,
  // Entries are short-lived, and by default V8 lets 48 MB of them pile up.
  nodeOptions: ['--max-semi-space-size=1'],
});

/** A compressed tar has no index, and has to be unpacked to be read. */
const deadlineMs = 15 * 60_000;

const encoding = z
  .string()
  .min(1)
  .max(40)
  .optional()
  .describe('Of entry names, if the guess is wrong: gbk, shift_jis, big5, euc-kr, cp866, cp437, …');

export const listArchive = defineTool({
  name: 'list_archive',
  description:
    'List the entries of a zip or tar archive (plain, gz, bz2 or xz) with their sizes, without extracting it. Works at any size. A long list says which offset continues it.',
  input: z.object({
    path: workspacePath,
    maxEntries: z.int().min(1).default(1000),
    offset: z.int().min(0).default(0),
    encoding,
  }),
  effects: ({ path }) => [read(path)],
  timeoutMs: () => deadlineMs,
  async run({ maxEntries, offset, ...args }, context) {
    // No line is shorter than this, so more entries could not be shown.
    const fitting = Math.min(maxEntries, Math.ceil(context.outputChars / 3));
    const request = { ...(await requestFor(args, context)), offset, maxEntries: fitting };
    return describeListing(request, await context.workers.run(reader, 'list', request), context.outputChars);
  },
});

export const extractArchive = defineTool({
  name: 'extract_archive',
  description:
    'Extract a zip or tar archive (plain, gz, bz2 or xz) into a workspace folder, which is made if missing. Replaces nothing unless overwrite is true. Refuses entries that leave the folder, and by default more than 1 GiB or 20,000 entries. Can be undone.',
  input: z.object({
    path: workspacePath,
    outputPath: workspacePath,
    entries: z
      .array(z.string().min(1))
      .min(1)
      .max(1000)
      .optional()
      .describe('Only these entries or folders, as list_archive names them'),
    overwrite: z.boolean().optional(),
    encoding,
  }),
  effects: ({ path, outputPath }) => [read(path), write(outputPath)],
  timeoutMs: () => deadlineMs,
  async plan(args, context) {
    const extraction = await context.workers.run(reader, 'surveyExtraction', await extractRequestFor(args, context));
    const replaced = await context.fs.addTree(args.outputPath, async () => extraction.tree, args);
    return {
      preview: previewExtraction(args, extraction, replaced),
      inputs: { archive: extraction.stamp, replaced: replaced.join('\n') },
    };
  },
  async run(args, context) {
    const request = await extractRequestFor(args, context);
    let extraction: Extraction | undefined;
    const stage = async (stagingFolder: string): Promise<Extraction['tree']> => {
      extraction = await context.workers.run(reader, 'stageExtraction', { ...request, stagingFolder });
      return extraction.tree;
    };
    const replaced = await context.fs.addTree(args.outputPath, stage, args);
    assert(extraction);
    return describeExtraction(args, extraction, replaced);
  },
});

async function requestFor(
  { path, encoding }: Omit<ArchiveRequest, 'absolute'>,
  { fs }: Context,
): Promise<ArchiveRequest> {
  // Reading what is no regular file fails with the words, and the suggestions, that every file tool gives.
  if ((await fs.stat(path))?.kind !== 'file') await fs.read(path);
  return { path, absolute: fs.locate(path).absolute, encoding };
}

async function extractRequestFor(
  args: Omit<ArchiveRequest, 'absolute'> & { entries?: string[] },
  context: Context,
): Promise<ExtractRequest> {
  return {
    ...(await requestFor(args, context)),
    only: args.entries,
    limits: context.settings.section(archiveSettings),
  };
}
