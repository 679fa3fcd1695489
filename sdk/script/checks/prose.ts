import { plainText } from './markdown.js';
import { wholeWords } from './patterns.js';
import { type CheckResult, fail, passUnless } from './result.js';

export interface NamedEntity {
  canonical: string;
  /** Spellings that must not appear. */
  variants: readonly string[];
}

export interface ReadingLevelSpec {
  minGrade?: number;
  maxGrade?: number;
  minEase?: number;
  maxEase?: number;
  /** The default is true. */
  stripMarkdown?: boolean;
}

export function wordBand(
  text: string,
  spec: { min?: number; max?: number; stripMarkdown?: boolean } = {},
): CheckResult & { words: number } {
  const { min, max, stripMarkdown = true } = spec;
  const words = wordsOf(stripMarkdown ? plainText(text) : text).length;
  const problems = outOfBand('The word count', words, [min, 'Write more.'], [max, 'Shorten the text.']);
  return { ...passUnless(problems, `The text has ${words} words.`), words };
}

/** The Flesch-Kincaid grade and the Flesch reading ease. Syllables are estimated, for English. */
export function readingLevel(
  text: string,
  spec: ReadingLevelSpec = {},
): CheckResult & { grade: number; ease: number; words: number; sentences: number } {
  const prose = spec.stripMarkdown === false ? text : plainText(text);
  const words = wordsOf(prose);
  const sentences = prose.split(/[.!?]["')”]*\s|\n\s*\n/).filter((part) => wordsOf(part).length > 0).length;
  if (words.length === 0) return { ...fail('There is no prose to measure.'), grade: 0, ease: 0, words: 0, sentences };
  const perSentence = words.length / sentences;
  const perWord = words.reduce((total, word) => total + syllablesOf(word), 0) / words.length;
  const grade = Number((0.39 * perSentence + 11.8 * perWord - 15.59).toFixed(1));
  const ease = Number((206.835 - 1.015 * perSentence - 84.6 * perWord).toFixed(1));
  const [simpler, richer] = ['Use shorter sentences and words.', 'Use fuller sentences and more exact words.'];
  const problems = [
    ...outOfBand('The reading grade', grade, [spec.minGrade, richer], [spec.maxGrade, simpler]),
    ...outOfBand('The reading ease', ease, [spec.minEase, simpler], [spec.maxEase, richer]),
  ];
  const result = passUnless(problems, `The reading grade is ${grade} and the ease ${ease}.`);
  return { ...result, grade, ease, words: words.length, sentences };
}

export function namedEntitiesConsistent(
  text: string,
  entities: readonly NamedEntity[],
): CheckResult & { violations: { canonical: string; variant: string }[] } {
  const violations = entities.flatMap(({ canonical, variants }) => {
    const isBare = (variant: string): boolean => {
      const rest = canonical.includes(variant) ? text.replace(wholeWords(canonical, 'g'), ' ') : text;
      return wholeWords(variant).test(rest);
    };
    return variants.filter(isBare).map((variant) => ({ canonical, variant }));
  });
  const problems = violations.map(({ canonical, variant }) => `Write "${canonical}" in place of "${variant}".`);
  return { ...passUnless(problems, 'The names are spelled consistently.'), violations };
}

type Bound = readonly [limit: number | undefined, fix: string];

function outOfBand(subject: string, value: number, [min, raise]: Bound, [max, lower]: Bound): string[] {
  if (min !== undefined && value < min) return [`${subject} is ${value}, below the minimum of ${min}. ${raise}`];
  if (max !== undefined && value > max) return [`${subject} is ${value}, above the maximum of ${max}. ${lower}`];
  return [];
}

function wordsOf(text: string): string[] {
  return text.split(/\s+/).filter((word) => /[\p{L}\p{N}]/u.test(word));
}

function syllablesOf(word: string): number {
  const letters = word.toLowerCase().replace(/[^a-z]/g, '');
  const sounded = letters.replace(/(?<=[^aeiouyl]|[aeiouy]l)e$|(?<=[^aeiouytd])ed$|(?<=[^aeiouyscgzxhl])es$/, '');
  return Math.max(1, sounded.match(/[aeiouy]+/g)?.length ?? 0);
}
