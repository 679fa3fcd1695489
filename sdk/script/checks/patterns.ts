/** A pattern as craftbooks write them, where an opening `(?i)` stands for the flag. It keeps no position between uses. */
export function compile(pattern: string, flags = ''): RegExp {
  const [opening = '', inline = ''] = pattern.match(/^\(\?([ims]+)\)/) ?? [];
  const unique = [...new Set(flags + inline)].filter((flag) => flag !== 'g' && flag !== 'y');
  return new RegExp(pattern.slice(opening.length), unique.join(''));
}

/** Of each match, the first group that took part, or else all of it. */
export function capturesOf(text: string, pattern: RegExp): string[] {
  const everywhere = new RegExp(pattern.source, pattern.global ? pattern.flags : `${pattern.flags}g`);
  return [...text.matchAll(everywhere)].map(([whole, ...groups]) => groups.find(Boolean) ?? whole);
}

/** By group 1 if the pattern has one, and whatever the letter case. */
export function countDistinctMatches(text: string, pattern: RegExp): number {
  return new Set(capturesOf(text, pattern).map((match) => match.toLowerCase())).size;
}

/** Matches `text` itself, and not as part of a longer word. */
export function wholeWords(text: string, flags = ''): RegExp {
  const literal = text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  return new RegExp(`(?<![\\p{L}\\p{N}])${literal}(?![\\p{L}\\p{N}])`, `u${flags}`);
}

/** For comparing wording: lower case, with single spaces. */
export function loosely(text: string): string {
  return text.toLowerCase().replace(/\s+/g, ' ').trim();
}
