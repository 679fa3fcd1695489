import * as checks from '../checks/index.js';
import { compile } from '../checks/patterns.js';
import { atLeast, fail, missing, pass } from '../checks/result.js';
import { resolveRelative } from '../checks/workspace.js';
import { gezel } from '../gezel.js';
import { host } from '../host.js';
import { checkText, defineGate, listIn } from './define.js';
import { amount, choice, file, flag, json, pattern, required, text } from './inputs.js';

const minBytes = amount('The smallest size.', required);
const dir = text('The folder to look in, at any depth.');
const flags = text('Flags of the regular expression.', { default: 'i' });

export const checkFileExists = defineGate(
  {
    description: 'A file exists and is not empty.',
    inputs: { file, area: choice('Where the file is.', ['workspace', 'artifacts'], { default: 'workspace' }) },
    requires: ['workspace.read', 'artifacts.read'],
  },
  async (input, workspace) => {
    const size = input.area === 'artifacts' ? await artifactSize(input.file) : await workspace.size?.(input.file);
    if (typeof size !== 'number') return missing(input.file);
    return size > 0 ? pass(`${input.file} exists.`) : fail(`${input.file} is empty. Write its content.`);
  },
);

export const checkJsonValid = defineGate(
  { description: 'A file is valid JSON.', inputs: { file } },
  (input, workspace) =>
    checkText(workspace, input.file, (content) => {
      const { ok, error } = checks.jsonValid(content);
      return ok ? pass('It is valid JSON.') : fail(`It is not valid JSON: ${error}`);
    }),
);

export const checkStandaloneJsParses = defineGate(
  { description: 'A JavaScript file parses.', inputs: { file } },
  (input, workspace) => checkText(workspace, input.file, (content) => checks.standaloneJsParses(content, input.file)),
);

export const checkFileMinBytes = defineGate(
  {
    description: 'A file has at least this many bytes.',
    inputs: { file, minBytes, trim: flag('Do not count space at either end.', false) },
  },
  (input, workspace) => checks.fileMinBytes(workspace, input.file, input.minBytes, input.trim),
);

export const checkFileMinLines = defineGate(
  {
    description: 'A file has at least this many non-blank lines.',
    inputs: { file, minLines: amount('The fewest lines.', required) },
  },
  (input, workspace) => checks.fileMinLines(workspace, input.file, input.minLines),
);

export const checkTotalMinBytes = defineGate(
  {
    description: 'Several files have at least this many bytes together.',
    inputs: { files: json('A list of paths.', required), minBytes },
  },
  (input, workspace) => checks.totalMinBytes(workspace, listIn(input.files, 'files'), input.minBytes),
);

export const checkFileCount = defineGate(
  {
    description: 'There are enough files with these extensions.',
    inputs: { extensions: text('Such as png,jpg.', required), minCount: amount('The fewest files.', required), dir },
  },
  (input, workspace) => checks.fileCountByExt(workspace, input.extensions.split(','), input.minCount, input.dir),
);

export const checkGrepMatches = defineGate(
  {
    description: 'Enough files match a pattern.',
    inputs: {
      pattern,
      dir,
      extensions: text('Such as ts,js.'),
      flags,
      minMatches: amount('The fewest files.', { default: 1 }),
    },
  },
  (input, workspace) =>
    checks.grepMatches(workspace, input.pattern, { ...input, ext: input.extensions?.split(',').filter(Boolean) }),
);

export const checkContains = defineGate(
  { description: 'A file matches a pattern.', inputs: { file, pattern, flags } },
  (input, workspace) => checks.containsPattern(workspace, input.file, input.pattern, input.flags),
);

export const checkDistinctMatches = defineGate(
  {
    description: 'A pattern has enough different matches in a file.',
    inputs: { file, pattern, min: amount('The fewest matches.', required), flags: { ...flags, default: 'gi' } },
  },
  (input, workspace) =>
    checkText(workspace, input.file, (content) => {
      const found = checks.countDistinctMatches(content, compile(input.pattern, input.flags));
      return atLeast(input.file, found, input.min, `different matches of /${input.pattern}/`);
    }),
);

export const checkWorkspaceScript = defineGate(
  {
    description: 'A checker in the workspace exits with status 0. It runs in the sandbox and cannot write.',
    inputs: {
      script: text('A JavaScript or TypeScript file.', required),
      expectedSource: text('What the file has to hold, to show that it was not changed.'),
      timeoutMs: amount('How long it may run.', { default: 120_000 }),
    },
  },
  ({ script, expectedSource, timeoutMs }, workspace) =>
    checkText(workspace, script, async (source) => {
      const normal = (code: string): string => code.replaceAll('\r\n', '\n').trim();
      if (expectedSource !== undefined && normal(source) !== normal(expectedSource))
        return fail(`${script} was changed. Restore it, and fix the work that it checks instead.`);
      const run = await host().call<{ output: string; error?: string }>('program.check', { path: script, timeoutMs });
      return run.error ? fail(`${script} failed. ${run.error}\n${run.output}`.trim()) : pass(`${script} passes.`);
    }),
);

async function artifactSize(path: string): Promise<number | undefined> {
  const wanted = resolveRelative('', path) ?? path;
  const entries = await gezel.artifacts.list(wanted.split('/').slice(0, -1).join('/'));
  return entries.find((entry) => entry.path === wanted && !entry.isDirectory)?.size;
}
