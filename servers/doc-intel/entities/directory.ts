import type { Index } from '../../common/index/query-index.js';
import { mailboxOf, mergeSpellings, type Spelling } from './merging.js';
import { fold, parseName, wordsOf } from './names.js';
import type { Role } from './roles.js';

export interface Entity {
  /** Its fullest common spelling, or else its address. */
  readonly name: string;
  readonly kind: 'person' | 'organization';
  /** The most used first. */
  readonly names: readonly string[];
  readonly addresses: readonly string[];
  readonly spellings: readonly Spelling[];
  readonly roles: ReadonlySet<Role>;
  readonly paths: readonly string[];
}

interface Use extends Spelling {
  readonly role: Role;
  readonly paths: readonly string[];
}

/** Those in the most files first. They are merged for each call, so that a withheld file lends no name to another. */
export function entitiesIn({ database, covers }: Index): Entity[] {
  const sql = `SELECT name, address, role, json_group_array(DISTINCT path) AS paths
    FROM mentions JOIN files ON id = file GROUP BY name, address, role`;
  const uses = database
    .all<Omit<Use, 'paths'> & { paths: string }>(sql)
    .map((row): Use => ({ ...row, paths: JSON.parse(row.paths).filter(covers) }))
    .filter(({ paths }) => paths.length > 0);
  return mergeSpellings(uses)
    .map(entityOf)
    .sort((one, other) => other.paths.length - one.paths.length || one.name.localeCompare(other.name, 'en'));
}

/** Those with `text` in a name or an address, or with each of its words in one name. */
export function entitiesMatching(entities: readonly Entity[], text: string): Entity[] {
  const [wanted, words] = [fold(text), wordsOf(text)];
  const holds = (spelling: string): boolean => {
    const folded = fold(spelling);
    return folded.includes(wanted) || (words.length > 1 && words.every((word) => wordsOf(folded).includes(word)));
  };
  const exact = new Set(entitiesCalled(entities, text));
  return entities.filter((one) => exact.has(one) || one.names.some(holds) || one.addresses.some(holds));
}

/** Those of which `text` is a whole name or address. It may be written `Name <address>`. */
export function entitiesCalled(entities: readonly Entity[], text: string): readonly Entity[] {
  const address = text.match(/[^\s<>,]+@[^\s<>,]+/)?.[0];
  const keyOf = (name: string): string => {
    const { words, legalForm } = parseName(name);
    return [...words, legalForm].join(' ');
  };
  const key = keyOf(text.replace(/<.*/, ''));
  const byAddress = address ? entities.filter(({ addresses }) => addresses.includes(mailboxOf(address))) : entities;
  const byName = byAddress.filter(({ names }) => key !== '' && names.some((name) => keyOf(name) === key));
  return address && byName.length === 0 ? byAddress : byName;
}

function entityOf(uses: readonly Use[]): Entity {
  const names = byUse(uses, ({ name }) => name);
  const addresses = byUse(uses, ({ address }) => mailboxOf(address));
  const [name = addresses[0] ?? ''] = names.toSorted((one, other) => fullness(other) - fullness(one));
  return {
    name,
    kind: names.some((spelling) => parseName(spelling).isOrganization) ? 'organization' : 'person',
    names,
    addresses,
    spellings: [...new Map(uses.map((use) => [`${use.name}\n${use.address}`, use])).values()],
    roles: new Set(uses.map(({ role }) => role)),
    paths: [...new Set(uses.flatMap(({ paths }) => paths))],
  };
}

function byUse(uses: readonly Use[], valueIn: (use: Use) => string): string[] {
  const files = new Map<string, number>();
  for (const use of uses) files.set(valueIn(use), (files.get(valueIn(use)) ?? 0) + use.paths.length);
  files.delete('');
  return [...files].sort((one, other) => other[1] - one[1]).map(([value]) => value);
}

/** `Jane Doe` is a better label than `DOE, JANE`, and that than `Jane` or `J. Doe`. */
function fullness(name: string): number {
  const { words, legalForm } = parseName(name);
  const isFull = legalForm !== undefined || (words.length > 1 && words[0]?.length !== 1);
  const isPlain = name !== name.toUpperCase() && name !== name.toLowerCase() && !/[,("']| via /.test(name);
  const hasAccents = name.normalize('NFD') !== name.normalize('NFC');
  return Number(isFull) * 4 + Number(isPlain) * 2 + Number(hasAccents);
}
