import { withoutCodeBlocks } from './markdown.js';
import { capturesOf, compile } from './patterns.js';
import { type CheckResult, missing, passUnless, some } from './result.js';
import { resolveRelative, type WorkspaceLike } from './workspace.js';

export interface CitationOptions {
  /** Its first group is the cited path. The default finds links, backticked paths and `(source: path)`. */
  pattern?: string;
  flags?: string;
  minCitations?: number;
  /** The only paths and URLs that may be cited. Without it, any workspace file and any URL may. */
  corpus?: readonly string[];
}

/** In backticks only a name with a folder counts, since `console.log` looks just like a file. */
const usualCitations =
  /\]\(\s*(?:<([^>\n]+)>|(?!#|mailto:)([^)\s]+))|\(source:\s*(?!\s)`?([^)`[\]\n]{1,1000})(?<!\s)\s*(?:`\s*)?\)|`((?:[\w.@-]+\/)+[\w.@-]+\.[a-z]\w{0,7})(?:[:#][\w:-]*)?`/i;

/** A path counts from the workspace root or from the citing file. URLs are not fetched. */
export async function citationsResolve(
  ws: WorkspaceLike,
  file: string,
  options: CitationOptions = {},
): Promise<CheckResult & { resolved: string[]; unresolved: string[]; urls: string[] }> {
  const { minCitations = 1, corpus } = options;
  const text = await ws.read(file);
  if (text === null) return { ...missing(file), resolved: [], unresolved: [], urls: [] };
  const cited = citationsIn(text, options);
  const present = new Set((await ws.list()).flatMap(withItsFolders));
  const allowed = corpus && new Set(corpus.map((entry) => resolveRelative('', entry)));
  const exists = (path: string | null): boolean => path !== null && present.has(path) && (allowed?.has(path) ?? true);
  const resolves = (path: string): boolean => exists(resolveRelative('', path)) || exists(resolveRelative(file, path));
  const isUrl = (citation: string): boolean => /^https?:\/\//i.test(citation);

  const urls = cited.filter(isUrl);
  const paths = cited.filter((citation) => !isUrl(citation));
  const resolved = paths.filter(resolves);
  const unresolved = [
    ...paths.filter((path) => !resolves(path)),
    ...urls.filter((url) => corpus && !corpus.includes(url)),
  ];
  const problems = [
    ...(unresolved.length > 0
      ? [`${file} cites sources that are not there: ${some(unresolved)}. Fix or remove them.`]
      : []),
    ...(cited.length < minCitations
      ? [`${file} has ${cited.length} citations and needs at least ${minCitations}.`]
      : []),
  ];
  return { ...passUnless(problems, `The ${cited.length} citations in ${file} resolve.`), resolved, unresolved, urls };
}

/** Each once, without a line number. */
export function citationsIn(text: string, { pattern, flags = 'gi' }: CitationOptions): string[] {
  const found = pattern
    ? capturesOf(text, compile(pattern, flags))
    : capturesOf(withoutCodeBlocks(text), usualCitations);
  return [...new Set(found.map((citation) => withoutLine(citation.trim())))];
}

/** What follows a URL's host is its port. */
function withoutLine(citation: string): string {
  return /^[^/]*\/\/[^/]*$/.test(citation) ? citation : citation.replace(/:\d+([:-]\d+)?$/, '');
}

function withItsFolders(path: string): string[] {
  return path.split('/').map((_name, index, names) => names.slice(0, index + 1).join('/'));
}
