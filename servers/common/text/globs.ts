import picomatch from 'picomatch';
import { ToolError } from '../../../sdk/errors.js';
import { shorten } from '../../../sdk/wording.js';

/** A glob becomes a regular expression, whose time grows with the power of its stars. */
const maxStarsInName = 5;
const maxFolderStars = 5;
/** Round brackets that hold no choice, square ones that start with dots, and a plus that starts no group. */
const literalParts = /(?<![@?+*!\\])\([^()|]*\)|(?<!\\)(?:\[{1,2}\.{3}\w+\]{1,2}|\+(?!\())/g;
/** Where round brackets do not pair up, picomatch would pair them in its own way. */
const everyBracket = /(?<!\\)[()+]/g;
/** A repeated group with more than plain words or one class, whose time would double with each character of a name. */
const ambiguousRepeat = /(?<!\\)[*+]\((?!(?:[^*?()[\]{}]*|\[[^\]]*\])\))(?=.*\))/;

/** Folders such as `(shop)`, `[...all]` and `c++` stand for themselves. */
export function globExpression(glob: string, options: { ignoreCase?: boolean } = {}): RegExp {
  if (mostStarsIn(glob) > maxStarsInName || glob.replace(/\{[^{}]*\}/g, '').split('**/').length > maxFolderStars + 1)
    throw new ToolError(`The glob ${shorten(glob, 80)} has too many stars. Use ${maxStarsInName} at most.`, 'invalid');
  if (ambiguousRepeat.test(glob))
    throw new ToolError(
      `The glob ${shorten(glob, 80)} repeats a group that has a wildcard in it. Use a plain *, or choices in braces.`,
      'invalid',
    );
  // On a longer run of backslashes picomatch can loop for ever.
  const bounded = glob.replace(/\\{3,}/g, '\\\\');
  const escaped = bounded.replace(hasPairedBrackets(bounded) ? literalParts : everyBracket, (part) =>
    part.replace(/[()[\]+]/g, '\\$&'),
  );
  return picomatch.makeRe(escaped, { dot: true, nocase: options.ignoreCase, fastpaths: false });
}

function hasPairedBrackets(glob: string): boolean {
  let depth = 0;
  for (const [bracket] of glob.matchAll(/(?<!\\)[()]/g)) {
    depth += bracket === '(' ? 1 : -1;
    if (depth < 0) return false;
  }
  return depth === 0;
}

/** In one name. Of the choices in braces, one counts. */
function mostStarsIn(glob: string): number {
  const starsIn = (text: string): number => text.match(/\*+|\+\(/g)?.length ?? 0;
  const worstChoice = (choices: string): string => '*x'.repeat(Math.max(...choices.split(/[,/]/).map(starsIn)));
  return Math.max(
    ...glob
      .replace(/\{[^{}]*\}/g, worstChoice)
      .split('/')
      .map(starsIn),
  );
}
