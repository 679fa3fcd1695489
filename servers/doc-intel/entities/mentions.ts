import type { Database } from '../../../sdk/authoring.js';
import type { Index } from '../../common/index/query-index.js';
import type { StoredPassage } from '../../common/search/collection.js';
import { termsOf } from '../../common/search/words.js';
import { documentPassages } from '../facet.js';
import { type Place, placeOf } from '../places.js';
import type { Entity } from './directory.js';
import { parseName, wordsOf } from './names.js';
import type { Role } from './roles.js';

const maxSoughtSpellings = 20;

/** A message, or another document as a whole, that names an entity. */
export interface Mention extends Place {
  readonly roles: Set<Role>;
}

interface Occurrence {
  readonly path: string;
  readonly part: number;
  readonly line: number;
  readonly role: Role;
}

/** Oldest first. */
export function mentionsOf(index: Index, entity: Entity): Mention[] {
  const mentions = new Map<string, Mention>();
  for (const { path, part, line, role } of [...recorded(index, entity), ...inText(index, entity)]) {
    const place = index.covers(path) ? placeOf(index.database, path, part, line) : undefined;
    if (!place) continue;
    const key = place.isMessage ? `${path}\n${part}` : path;
    const mention = mentions.get(key) ?? { ...place, roles: new Set() };
    if (role !== 'named' || mention.roles.size === 0) mention.roles.add(role);
    mentions.set(key, mention);
  }
  const timeOf = ({ date, modified }: Mention): number => Date.parse(date ?? '') || modified;
  return [...mentions.values()].sort(
    (one, other) => timeOf(one) - timeOf(other) || one.path.localeCompare(other.path, 'en') || one.line - other.line,
  );
}

/** Those with a role of their own come first, so that they give a document's line. */
function recorded({ database }: Index, { spellings }: Entity): Occurrence[] {
  const sql = 'SELECT path, part, line, role FROM mentions JOIN files ON id = file WHERE name = ? AND address = ?';
  return spellings
    .flatMap(({ name, address }) => database.all<Occurrence>(sql, name, address))
    .sort((one, other) => Number(one.role === 'named') - Number(other.role === 'named') || one.line - other.line);
}

/** The full-text index finds the passages with a spelling's stems, and each is then checked for the very words. */
function* inText({ database }: Index, entity: Entity): Generator<Occurrence> {
  for (const phrase of phrasesOf(entity).slice(0, maxSoughtSpellings)) {
    const wanted = spaced(phrase);
    for (const { source, data, line, text } of passagesHolding(database, termsOf(phrase))) {
      if (!spaced(text).includes(wanted)) continue;
      const offset = text.split('\n').findIndex((row) => spaced(row).includes(wanted));
      // `Acme` is a company's name, and `acme` a word.
      if (phrase.includes(' ') || phrase.includes('@') || hasCapitalized(text, phrase))
        yield { path: source, part: Number(data), line: line + Math.max(0, offset), role: 'named' };
    }
  }
}

function passagesHolding(database: Database, terms: readonly string[]): StoredPassage[] {
  if (terms.length === 0) return [];
  const { name } = documentPassages;
  const sql = `SELECT * FROM ${name}_passages WHERE id IN (SELECT rowid FROM ${name}_terms WHERE ${name}_terms MATCH ?)
    ORDER BY source, position`;
  return database.all(sql, `text: (${terms.map((term) => `"${term}"`).join(' ')})`);
}

/** A first name alone is not sought, since it could be anybody's. A company's name is, without its legal form. */
function phrasesOf({ names, addresses, roles }: Entity): string[] {
  const phrases = names.flatMap((name) => {
    const { words, legalForm, isDesk } = parseName(name);
    const isTelling = words.length > 1 || legalForm !== undefined || roles.has('party') || /^\p{Lo}{2}/u.test(name);
    return isTelling && !isDesk ? words.join(' ') : [];
  });
  return [...new Set([...phrases, ...addresses])];
}

/** With a space around each word, and around each character of a script that has none. */
function spaced(text: string): string {
  return ` ${wordsOf(text.replace(/\p{sc=Han}|\p{sc=Hiragana}|\p{sc=Katakana}|\p{sc=Hangul}/gu, ' $& ')).join(' ')} `;
}

function hasCapitalized(text: string, word: string): boolean {
  return /^\p{Lo}/u.test(word) || wordsOf(text.replace(/(?<![\p{L}\p{N}])\p{Ll}+/gu, ' ')).includes(word);
}
