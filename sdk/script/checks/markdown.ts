import { loosely, wholeWords } from './patterns.js';
import { type CheckResult, fail, missing, pass } from './result.js';
import type { WorkspaceLike } from './workspace.js';

export interface Heading {
  level: number;
  text: string;
}

export function withoutCodeBlocks(markdown: string): string {
  return markdown.replace(/^[ \t]*(`{3,}(?!`)|~{3,}(?!~))[\s\S]*?^[ \t]*\1/gm, '');
}

export function headingsOf(markdown: string): Heading[] {
  const lines = withoutCodeBlocks(markdown.replace(/^\ufeff/, '')).matchAll(/^ {0,3}(#{1,6})[ \t]+(.+)/gm);
  return [...lines].map(([, marks = '', text = '']) => ({
    level: marks.length,
    text: text.replace(/[*`]|\s#+\s*$/g, '').trim(),
  }));
}

/** The words that a reader sees. */
export function plainText(markdown: string): string {
  return withoutCodeBlocks(markdown)
    .replace(/^\ufeff?---\r?\n[\s\S]*?\n---/, '')
    .replace(/<!--[\s\S]*?-->|<\/?[a-z][^<>]*>|!\[[^\]]*\]\([^)]*\)/gi, ' ')
    .replace(/\[([^\]]*)\]\([^)]*\)/g, '$1')
    .replace(/^[ \t]*(#{1,6}|[-*+]|\d+[.)])[ \t]+/gm, '\n')
    .replace(/[*_`~>|]/g, '');
}

/** `foundIndex` is how many of the headers were found in order, before the one that is missing. */
export function requireOrderedSections(
  text: string,
  headers: readonly string[],
): { ok: true } | { ok: false; missing: string; foundIndex: number } {
  const headings = headingsOf(text);
  let position = -1;
  for (const [foundIndex, header] of headers.entries()) {
    const wanted = wholeWords(loosely(header.replace(/^#+\s*/, '')));
    position = headings.findIndex((heading, index) => index > position && wanted.test(loosely(heading.text)));
    if (position < 0) return { ok: false, missing: header, foundIndex };
  }
  return { ok: true };
}

/**
 * The document's sections have to be the outline's, in the same order. Numbering such as `Slide 3:` is ignored, and
 * where an outline numbers some headings, only those count.
 */
export async function markdownHeadingsMatch(
  ws: WorkspaceLike,
  file: string,
  outlineFile: string,
  outlineWs: WorkspaceLike = ws,
): Promise<CheckResult & { outlineHeadings: string[]; documentHeadings: string[]; mismatchIndex?: number }> {
  const [document, outline] = [await ws.read(file), await outlineWs.read(outlineFile)];
  const outlineHeadings = sectionsOf(outline ?? '');
  const documentHeadings = sectionsOf(document ?? '');
  const found = { outlineHeadings, documentHeadings };
  if (document === null || outline === null) return { ...missing(document === null ? file : outlineFile), ...found };
  if (outlineHeadings.length === 0) return { ...fail(`${outlineFile} has no headings. Add one a section.`), ...found };
  const longer = outlineHeadings.length > documentHeadings.length ? outlineHeadings : documentHeadings;
  const mismatchIndex = longer.findIndex(
    (_, index) => loosely(outlineHeadings[index] ?? '') !== loosely(documentHeadings[index] ?? ''),
  );
  if (mismatchIndex < 0) return { ...pass(`${file} has the ${longer.length} sections of ${outlineFile}.`), ...found };
  const shown = (headings: string[]): string =>
    mismatchIndex < headings.length ? `"${headings[mismatchIndex]}"` : 'absent';
  const detail = `Section ${mismatchIndex + 1} is ${shown(documentHeadings)} in ${file}, but ${shown(outlineHeadings)} in ${outlineFile}. Follow the outline.`;
  return { ...fail(detail), ...found, mismatchIndex };
}

/** The numbered headings, or else those of the highest level that is more than a title. */
function sectionsOf(markdown: string): string[] {
  const numbering = /^(?:(?:slide|section|chapter|part)\s+\d+\s*[.):—–-]|\d+[.)])\s+/i;
  const headings = headingsOf(markdown);
  const atLevel = (level: number): Heading[] => headings.filter((heading) => heading.level === level);
  const numbered = headings.filter(({ text }) => numbering.test(text));
  const sections = [numbered, ...[1, 2, 3].map(atLevel)].find(({ length }) => length > 1) ?? headings;
  return sections.map(({ text }) => text.replace(numbering, ''));
}
