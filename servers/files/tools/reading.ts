import * as z from 'zod';
import {
  count,
  defineTool,
  folderPath,
  formatBytes,
  ifAllowed,
  lineNumber,
  look,
  messageOf,
  read,
  ToolError,
  workspacePath,
} from '../../../sdk/authoring.js';
import { fitLines, pageNote } from '../../common/text/search-report.js';
import { viewBytes, viewFile } from '../file-view.js';

const maxListedEntries = 500;

const range = { path: workspacePath, startLine: lineNumber.optional(), endLine: lineNumber.optional() };

export const readFile = defineTool({
  name: 'read_file',
  aliases: ['readFile'],
  description:
    'Read a text file of any size or encoding, or a range of its lines (from 1, inclusive). Lines come numbered as "N→"; leave that prefix out of edits. A long file says where to continue. PDF and Office files come as Markdown.',
  input: z.object({
    ...range,
    startColumn: lineNumber.optional(),
    raw: z.boolean().optional().describe('No line numbers'),
    pages: z.string().max(200).optional().describe('Of a PDF: "1-3,7"'),
    encoding: z.enum(['text', 'base64']).optional(),
    byteOffset: z.int().min(0).optional().describe('With base64'),
  }),
  effects: ({ path }) => [read(path)],
  async run(args, context) {
    const { fs, outputChars } = context;
    if (args.encoding === 'base64' && args.pages)
      throw new ToolError('Give either pages or encoding: "base64".', 'invalid');
    if (args.encoding === 'base64') return viewBytes(fs, args.path, args.byteOffset ?? 0, outputChars);
    if (args.byteOffset)
      throw new ToolError('byteOffset goes with encoding: "base64". For text, use startLine.', 'invalid');
    return viewFile(context, args, outputChars);
  },
});

export const readFiles = defineTool({
  name: 'read_files',
  aliases: ['read_multiple_files'],
  description:
    'Read up to 8 text files in one call. Give paths for whole files, or files for line ranges. A file that fails does not stop the others, and all share one output limit.',
  input: z.object({
    paths: z.array(workspacePath).min(1).max(8).optional(),
    files: z.array(z.object(range)).min(1).max(8).optional(),
  }),
  effects: ({ paths = [], files = [] }) =>
    [...paths, ...files.map(({ path }) => path)].map((path) => ifAllowed(read(path))),
  async run({ paths, files }, context) {
    const requests = files ?? paths?.map((path) => ({ path }));
    if (!requests || (paths && files)) throw new ToolError('Give either paths or files.', 'invalid');
    const sections: string[] = [];
    let room = context.outputChars;
    for (const [index, request] of requests.entries()) {
      const heading = `==> ${request.path} <==`;
      const share = Math.floor(room / (requests.length - index)) - heading.length - 3;
      const body = await viewFile(context, request, share).catch((error: unknown) => `Error: ${messageOf(error)}`);
      sections.push(`${heading}\n${body}`);
      room -= heading.length + body.length + 3;
    }
    return sections.join('\n\n');
  },
});

export const listDir = defineTool({
  name: 'list_dir',
  aliases: ['readdir'],
  description:
    'List one folder (default: the workspace root), with file sizes. Leaves out .git, dependency folders and what .gitignore names, unless includeIgnored. To look deeper, use find_files.',
  input: z.object({ path: folderPath, includeIgnored: z.boolean().optional(), cursor: z.int().min(0).optional() }),
  effects: ({ path }) => [look(path)],
  async run({ path, includeIgnored, cursor = 0 }, { fs, outputChars }) {
    const { entries, ignored, withheld } = await fs.list(path, { includeIgnored });
    const lines = entries
      .slice(cursor, cursor + maxListedEntries)
      .map(({ name, kind, size }) =>
        kind === 'dir' ? `${name}/` : `${name} (${kind === 'file' ? formatBytes(size) : kind})`,
      );
    const shown = fitLines(lines, outputChars);
    const notes = entries.length === 0 ? ['[No entries.]'] : pageNote(cursor, shown.length, entries.length, 'entries');
    if (ignored > 0)
      notes.push(`[${count(ignored, 'ignored entry', 'ignored entries')} left out; includeIgnored shows them.]`);
    if (withheld > 0) notes.push(`[${count(withheld, 'entry', 'entries')} withheld by policy.]`);
    return [...shown, ...notes].join('\n');
  },
});
