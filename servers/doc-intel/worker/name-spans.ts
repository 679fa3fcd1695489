import { stopWords } from '../../common/search/english.js';
import { isLegalForm, isOrganizationWord, isTitle } from '../entities/names.js';

/** Finding where a name starts and ends in running text, by its capitals. */

const maxWords = 8;
const lookChars = 160;
const closingMarks = /[,;:)"”]+\.?$/;
const particles = /^(&|van|von|de|der|den|del|della|di|da|du|la|le|ter|bin|al)$/;
/** Words that start with a capital in contracts and letters, and are no part of a name. */
const notNames = new Set(
  `agreement among amongst attn behalf contract copyright date dated dear effective hello hereby hereinafter hi
  invoice made parties party re regards signed subject thanks today tomorrow whereas witnesseth yesterday`.split(/\s+/),
);

/** The name that `text` starts with, or nothing. */
export function leadingName(text: string): string {
  const words = text.slice(0, lookChars).trim().split('\n', 1)[0]?.split(/ +/) ?? [];
  const name: string[] = [];
  for (const [index, written] of words.slice(0, maxWords).entries()) {
    const word = written.replace(closingMarks, '');
    if (!isNameWord(word) && !joins(word, name.at(-1))) break;
    const next = words[index + 1]?.replace(closingMarks, '') ?? '';
    const goesOn = written.endsWith(',') ? isLegalForm(next) : written === word && !endsSentence(word);
    name.push(goesOn ? written : word);
    if (!goesOn || (index > 0 && isLegalForm(word) && next !== '&' && !isLegalForm(next))) break;
  }
  return tidy(name);
}

/** The name that `text` ends with, or nothing. */
export function trailingName(text: string): string {
  const words = text.slice(-lookChars).trimEnd().split('\n').at(-1)?.split(/ +/) ?? [];
  const name: string[] = [];
  for (let index = words.length - 1; index >= 0 && name.length < maxWords; index--) {
    const written = words[index] ?? '';
    const word = written.replace(/^[("“[]+/, '').replace(isLegalForm(name[0] ?? '') ? /,$/ : /$/, '');
    const endsAnother = name.length > 0 && (endsSentence(word) || (isLegalForm(word) && !isFormOrJoin(name[0])));
    if (endsAnother || (!isNameWord(word) && !joins(word, words[index - 1]))) break;
    name.unshift(written.replace(/^[("“[]+/, ''));
    if (name[0] !== written) break;
  }
  return tidy(name);
}

function isFormOrJoin(word = ''): boolean {
  return word === '&' || isLegalForm(word);
}

function isNameWord(word: string): boolean {
  if (!/^(\p{Lu}|\p{Ll}{1,2}['’-]?\p{Lu}|\d+\p{Lu})[\p{L}\p{M}\p{N}&'’.-]*$/u.test(word)) return false;
  const lower = word.toLowerCase();
  return lower === 'will' || isLegalForm(word) || (!stopWords.has(lower) && !notNames.has(lower));
}

/** `Bank of Ireland` is one name, and `Jane Doe of Acme` is two. */
function joins(word: string, previous = ''): boolean {
  return previous !== '' && (particles.test(word) || (/^(of|for)$/i.test(word) && isOrganizationWord(previous)));
}

function endsSentence(word: string): boolean {
  return word.endsWith('.') && !/^((\p{Lu}\.)+|St\.)$/u.test(word) && !isTitle(word) && !isLegalForm(word);
}

function tidy(words: readonly string[]): string {
  const isPart = (word: string): boolean => isNameWord(word.replace(/,$/, ''));
  const name = words
    .slice(words.findIndex(isPart), words.findLastIndex(isPart) + 1)
    .join(' ')
    .replace(/,$/, '');
  return /(\.\p{L}|\b(Inc|Corp|Co|Jr|Sr))\.$/iu.test(name) ? name : name.replace(/\.$/, '');
}
