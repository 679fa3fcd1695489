import { createHash } from 'node:crypto';

const contractions: readonly [RegExp, string][] = [
  [/\b(?:can't|cannot)\b/g, 'can not'],
  [/\bwon't\b/g, 'will not'],
  [/n't\b/g, ' not'],
  [/'re\b/g, ' are'],
  [/'ve\b/g, ' have'],
  [/'ll\b/g, ' will'],
  [/\bi'm\b/g, 'i am'],
  [/\b(it|that|there)'s\b/g, '$1 is'],
];

/**
 * Equal for two texts that differ only in letter case, spacing, sentence punctuation, articles and contractions.
 * Every other word, each number and symbol, and their order count: one changed word can be the whole fact, which a
 * measure of similarity cannot tell.
 */
export function factKey(text: string): string {
  // A capital A in mid-sentence is a name, as in "plan A".
  let plain = text
    .normalize('NFC')
    .replace(/(?<!\S)(?:a|[Aa]n|[Tt]he|THE)\s+(?=\S)|^A\s+(?=\p{Ll}{3})/gu, '')
    .toLowerCase();
  plain = plain.replaceAll('’', "'").replace(/^(?:please\s+)?(?:remember|note)(?:\s+that|:)\s+/, '');
  for (const [short, long] of contractions) plain = plain.replace(short, long);
  const words = plain
    .replace(/["“”`]|[。，、！]/g, ' ')
    .split(/\s+/)
    .map((word) => word.replace(/(?<=[^.,;:!])[.,;:!]+$/, ''))
    .filter(Boolean);
  return createHash('sha256').update(words.join(' ')).digest('base64url').slice(0, 16);
}
