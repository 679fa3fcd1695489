import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../../policy/audit-chain.js';
import { keyFileGlobs } from '../../../policy/sensitive-files.js';
import { ToolError } from '../../../sdk/errors.js';
import type { GrepLine, GrepQuery, GrepResult } from '../../../sdk/files.js';
import type { Home } from '../../config/home.js';
import { writePrivateFile } from '../../store/private-files.js';
import { findFiles } from './find.js';
import { runRipgrep } from './ripgrep.js';
import type { SearchScope } from './search-scope.js';
import { lstatIfPresent } from './system-errors.js';

const maxLineChars = 500;
/** Windows takes 32,767 characters on a command line. */
const maxArgumentChars = 20_000;

type MatchingFile = GrepResult['files'][number];

/**
 * Two passes. The first only counts matches, which gives totals and a stable order. The second fetches one page of
 * lines, from files that the rules allow, so no other file's text ever leaves ripgrep.
 */
export async function grepFiles(scope: SearchScope, query: GrepQuery, home: Home): Promise<GrepResult> {
  const counting = [...matchArguments(query), '--count', '--debug', `--ignore-file=${keyFileWatchList(home)}`];
  const [{ stdout, stderr, cutShort }, walked] = await Promise.all([
    runRipgrep([...counting, ...scope.walkArguments, ...scope.target], scope.run),
    scope.area.hasPathRules ? findFiles(scope, 'read') : undefined,
  ]);
  refuseBadPattern(stderr);

  const files: MatchingFile[] = [];
  for (const [, printed = '', matches] of stdout.matchAll(/([^\0]+)\0(\d+)\r?\n/gy)) {
    const place = scope.select(printed);
    if (place && scope.area.shows('read', place)) files.push({ path: place.realPath, matches: Number(matches) });
  }
  files.sort((left, right) => (left.path < right.path ? -1 : 1));
  for (const { path } of files) scope.area.noteSource(path);

  const logged = (pattern: RegExp): string[] => [...stderr.matchAll(pattern)].map(([, path = '']) => path);
  const isShown = (printed: string): boolean | undefined => {
    const place = scope.select(printed);
    return place && scope.area.shows('read', place);
  };
  const isFile = (printed: string): boolean => lstatIfPresent(join(scope.run.cwd, printed))?.isFile() ?? false;
  const keyFiles = logged(/: whitelisting (.+?): Whitelist\(/g).filter(
    (path) => isShown(path) === false && isFile(path),
  );
  return {
    files,
    lines: query.page ? await fetchPage(scope, query, query.page, files) : [],
    withheld: walked?.withheld ?? keyFiles.length,
    binary: logged(/: ignoring (.+): found binary data/g).filter(isShown).length,
    unreadable: scope.unreadable(stderr),
    timedOut: cutShort,
  };
}

/**
 * Withheld files are counted whether or not they match, or the count would give their content away. An ignore file
 * of `!` lines, which has the lowest precedence, changes nothing about the walk but makes ripgrep's debug log name
 * each key file; that spares the second walk that path rules need. Only the count rests on the log, and no guard does.
 */
function keyFileWatchList(home: Home): string {
  const globs = keyFileGlobs.flatMap((glob) => [glob, glob.toUpperCase()]);
  const content = globs.map((glob) => `!${glob}\n`).join('');
  const path = join(home.folder('cache'), `watch-${sha256(content).slice(0, 12)}.ignore`);
  if (!existsSync(path)) writePrivateFile(path, content);
  return path;
}

function matchArguments({ pattern, literal, caseInsensitive }: GrepQuery): string[] {
  if (pattern.includes('\0'))
    throw new ToolError('The pattern contains a NUL character; binary files are not searched.', 'invalid');
  const outsideClasses = pattern.replace(/\\\\|(?<!\\)\[[^\]]*\]/g, '');
  if (pattern.includes('\n') || (!literal && outsideClasses.includes('\\n'))) {
    throw new ToolError(
      'The pattern spans lines, and a search matches one line at a time. Search for one line of it.',
      'invalid',
    );
  }
  return [
    literal ? '--fixed-strings' : '--engine=auto',
    caseInsensitive ? '--ignore-case' : '--case-sensitive',
    '--crlf',
    '--null',
    '--with-filename',
    `--regexp=${pattern}`,
  ];
}

function refuseBadPattern(stderr: string): void {
  const complaint = stderr.match(
    /^rg: (regex could not be compiled|regex parse error|the literal|compiled regex|PCRE2)[\s\S]*/m,
  )?.[0];
  if (!complaint) return;
  const reason = complaint.match(/^error: (.+)$/m)?.[1] ?? complaint.split('\n')[0]?.slice('rg: '.length);
  throw new ToolError(
    `The pattern is not a valid regular expression (${reason}). Escape it, or search for it as literal text.`,
    'invalid',
  );
}

async function fetchPage(
  scope: SearchScope,
  query: GrepQuery,
  { skip, take, contextLines }: NonNullable<GrepQuery['page']>,
  files: readonly MatchingFile[],
): Promise<GrepLine[]> {
  const wanted: { path: string; first: number; end: number }[] = [];
  let passed = 0;
  for (const { path, matches } of files) {
    const [first, end] = [Math.max(0, skip - passed), Math.min(matches, skip + take - passed)];
    if (first < end) wanted.push({ path, first, end });
    passed += matches;
  }

  const fetched = new Map<string, GrepLine[]>(wanted.map(({ path }) => [path, []]));
  const options = [
    ...matchArguments(query),
    ...['--line-number', '--text', '--no-context-separator', `--context=${contextLines}`],
    ...[
      `--max-columns=${maxLineChars}`,
      '--max-columns-preview',
      `--max-count=${Math.max(1, ...wanted.map(({ end }) => end))}`,
    ],
  ];
  // The first pass may have used up the time, and its finds are still worth showing.
  const run = { ...scope.run, deadline: Math.max(scope.run.deadline, Date.now() + 5000) };
  for (const batch of inBatches([...fetched.keys()])) {
    const { stdout } = await runRipgrep([...options, '--', ...batch.map((path) => `./${path}`)], run);
    for (const [, path = '', line, mark, text = ''] of stdout.matchAll(/\.\/([^\0]+)\0(\d+)([:-])([^\n]*?)\r?\n/gy)) {
      fetched.get(path)?.push({ path, line: Number(line), text, isMatch: mark === ':' });
    }
  }

  return wanted.flatMap(({ path, first, end }) => {
    const lines = fetched.get(path) ?? [];
    const matches = lines.filter(({ isMatch }) => isMatch).slice(first, end);
    const [from, to] = [matches[0]?.line ?? 0, matches.at(-1)?.line ?? -1];
    const nearby = lines.filter(
      ({ line }) => matches.length > 0 && line >= from - contextLines && line <= to + contextLines,
    );
    return nearby.map((line) => ({ ...line, isMatch: line.isMatch && line.line >= from && line.line <= to }));
  });
}

function inBatches(paths: readonly string[]): string[][] {
  const batches: string[][] = [];
  let room = 0;
  for (const path of paths) {
    if (room < path.length) {
      batches.push([]);
      room = maxArgumentChars;
    }
    batches.at(-1)?.push(path);
    room -= path.length + 5;
  }
  return batches;
}
