import { stem } from 'porter2';
import { plainForms, stopWords } from './english.js';

/** Scripts that put no spaces between words, or that glue particles onto them. */
const unspaced =
  '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}ー\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}';
const anyRun = new RegExp(`([${unspaced}]+)|(?:(?![${unspaced}])[\\p{L}\\p{N}\\p{M}])+`, 'gu');
const asciiRun = /[A-Za-z0-9]+/g;
const notAscii = /[^\0-\x7f]/;
const accent = /(?<=[\p{sc=Latin}\p{sc=Greek}])\p{M}+/gu;
const hump = /(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
const contraction = /(?<=\p{L})['’](?:s|t|d|m|re|ve|ll)\b/giu;
const languageWithSigns = /\b(?:[cf]#|c\+\+)/gi;

/** Longer runs are encoded data, which nobody searches for. */
const longestWord = 80;
const maxRemembered = 50_000;
const remembered = new Map<string, readonly string[]>();

/**
 * The terms under which a text is indexed: English stems, without case or accents. `parseHttpDate` gives its three
 * parts and the whole. Chinese, Japanese, Korean and Thai give each character and each pair of neighbours.
 */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const [run, isUnspaced] of runsOf(text)) {
    if (isUnspaced) for (const term of [...run, ...pairsOf(run)]) terms.push(term);
    else terms.push(...termsOfWord(run));
  }
  return terms;
}

/** The distinct terms that a query asks for. Stop words count only where it holds nothing else. */
export function termsOfQuery(query: string): string[] {
  const runs = [...runsOf(query)];
  const telling = runs.filter(([run]) => !stopWords.has(run.toLowerCase()));
  const terms = (telling.length > 0 ? telling : runs).flatMap(([run, isUnspaced]) => {
    if (!isUnspaced) return termsOfWord(run);
    return [...run].length > 1 ? pairsOf(run) : [run];
  });
  return [...new Set(terms)];
}

function runsOf(text: string): Iterable<RegExpExecArray> {
  const bare = text.replace(contraction, '').replace(languageWithSigns, spelledOut);
  return notAscii.test(bare) ? bare.normalize('NFKC').matchAll(anyRun) : bare.matchAll(asciiRun);
}

/** Without their signs, C# and C++ would both be C. */
function spelledOut(name: string): string {
  return `${name.toLowerCase().replace('#', 'sharp').replace('++', 'pp')} `;
}

function termsOfWord(word: string): readonly string[] {
  if (word.length > longestWord) return [];
  let terms = remembered.get(word);
  if (!terms) {
    const parts = word.split(hump);
    terms = (parts.length > 1 ? [...parts, word] : parts).map(stemOf);
    if (remembered.size >= maxRemembered) remembered.clear();
    remembered.set(word, terms);
  }
  return terms;
}

function stemOf(word: string): string {
  const folded = word.toLowerCase().normalize('NFD').replace(accent, '').normalize('NFC').replaceAll('ß', 'ss');
  return /^[a-z]+$/.test(folded) ? stem(plainForms.get(folded) ?? folded) : folded;
}

function pairsOf(run: string): string[] {
  const characters = [...run];
  return characters.slice(1).map((character, index) => characters[index] + character);
}
