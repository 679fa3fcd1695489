import * as z from 'zod';
import { count, defineTool, folderPath, look, read } from '../../../sdk/authoring.js';
import { fitLines, formatGrepLine, gapNotes, pageNote } from '../../common/text/search-report.js';

const glob = z.string().max(1000);
const flag = z.boolean().optional();

export const grepFiles = defineTool({
  name: 'grep_files',
  aliases: ['grep', 'search_files'],
  description:
    'Search file contents for a regular expression (or literal text), a line at a time; gives path:line:text, 50 a page. Skips ignored files unless includeIgnored. To find files by name, use find_files.',
  input: z.object({
    pattern: z.string().min(1).max(4000),
    path: folderPath,
    glob: glob.optional().describe('Such as *.ts or src/**'),
    includeGlobs: z.array(glob).max(32).optional(),
    excludeGlobs: z.array(glob).max(32).optional(),
    caseInsensitive: flag,
    literal: flag,
    includeIgnored: flag,
    contextLines: z.int().min(0).max(5).optional(),
    resultMode: z.enum(['matches', 'files', 'count']).optional(),
    cursor: z.int().min(0).max(10_000).optional(),
    maxResults: z.int().min(1).max(200).optional(),
    timeoutMs: z.int().min(1).max(30_000).optional(),
  }),
  effects: ({ path }) => [read(path)],
  async run(args, { fs, outputChars }) {
    const { resultMode = 'matches', cursor = 0, maxResults = 50, contextLines = 0 } = args;
    const result = await fs.grep({
      ...args,
      include: [...(args.glob ? [args.glob] : []), ...(args.includeGlobs ?? [])],
      exclude: args.excludeGlobs,
      page: resultMode === 'matches' ? { skip: cursor, take: maxResults, contextLines } : undefined,
    });
    const { files, lines } = result;
    const total = files.reduce((sum, { matches }) => sum + matches, 0);
    if (total === 0) return ['No matches.', ...gapNotes(result)].join('\n');

    if (resultMode === 'matches') {
      const shown = fitLines(
        lines.map((line) => formatGrepLine(line, { withPath: true })),
        outputChars,
      );
      const shownMatches = lines.slice(0, shown.length).filter(({ isMatch }) => isMatch).length;
      return [...shown, ...pageNote(cursor, shownMatches, total, 'matching lines'), ...gapNotes(result)].join('\n');
    }
    const rows = files
      .slice(cursor, cursor + maxResults)
      .map(({ path, matches }) => (resultMode === 'count' ? `${path}:${matches}` : path));
    const shown = fitLines(rows, outputChars);
    const totals = resultMode === 'count' ? [`${count(total, 'matching line')} in ${count(files.length, 'file')}`] : [];
    return [...totals, ...shown, ...pageNote(cursor, shown.length, files.length, 'files'), ...gapNotes(result)].join(
      '\n',
    );
  },
});

export const findFiles = defineTool({
  name: 'find_files',
  aliases: ['glob'],
  argumentAliases: { pattern: 'glob' },
  description:
    'Find files by name with a glob: *.ts matches at any depth, src/**/*.ts under src. Sorted, 100 a page. Skips ignored files unless includeIgnored. To search contents, use grep_files.',
  input: z.object({
    glob: glob.min(1),
    path: folderPath,
    caseInsensitive: flag,
    includeIgnored: flag,
    cursor: z.int().min(0).optional(),
    maxResults: z.int().min(1).optional(),
  }),
  effects: ({ path }) => [look(path)],
  async run({ glob, cursor = 0, maxResults = 100, ...selection }, { fs, outputChars }) {
    const result = await fs.find({ ...selection, include: [glob] });
    if (result.paths.length === 0) {
      const advice = selection.includeIgnored ? '' : ' Ignored files were skipped; includeIgnored adds them.';
      return [`No files match ${glob}.${advice}`, ...gapNotes(result)].join('\n');
    }
    const shown = fitLines(result.paths.slice(cursor, cursor + maxResults), outputChars);
    return [...shown, ...pageNote(cursor, shown.length, result.paths.length, 'files'), ...gapNotes(result)].join('\n');
  },
});
