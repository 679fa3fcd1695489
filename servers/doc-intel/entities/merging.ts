import { type Name, parseName, wordsOf } from './names.js';

const automatedAddress = /^(no-?reply|do-?not-?reply|notifications?)\b|-noreply@/;
/** An address under which this many unrelated names write belongs to a service or a list. */
const sharedFrom = 3;

/** One way in which someone is written. Either part can be empty. */
export interface Spelling {
  readonly name: string;
  readonly address: string;
}

interface Entry<Item> {
  readonly item: Item;
  readonly name: Name;
  readonly address: string;
}

/** Groups the spellings that stand for the same person or organization. Where two could be meant, it joins neither. */
export function mergeSpellings<Item extends Spelling>(items: readonly Item[]): Item[][] {
  const entries = items.map((item) => ({ item, name: parseName(item.name), address: mailboxOf(item.address) }));
  const groups = new Groups(entries);
  for (const users of indexBy(entries, ({ address }) => (address ? [address] : [])).values()) {
    const sameUsers = isShared(users) ? indexBy(users, ({ name }) => [name.words.join(' ')]).values() : [users];
    for (const same of sameUsers) groups.join(same);
  }
  for (const same of indexBy(entries, exactKeys).values()) groups.join(same);
  joinShortForms(entries, groups);
  return groups.all().map((group) => group.map(({ item }) => item));
}

/** Without case, and without a tag after a plus sign. */
export function mailboxOf(address: string): string {
  return address.toLowerCase().replace(/\+[^@]*@/, '@');
}

function isShared(users: readonly Entry<unknown>[]): boolean {
  if (automatedAddress.test(users[0]?.address ?? '')) return true;
  const seen = new Set<string>();
  let strangers = 0;
  for (const { name } of users.filter((user) => user.name.words.length > 1)) {
    if (!name.words.some((word) => seen.has(word))) strangers++;
    for (const word of name.words) seen.add(word);
  }
  return strangers >= sharedFrom;
}

/** `John`, `J. Smith` and `Customer Support` are many people's names, so with an address they go by that alone. */
function exactKeys({ name, address }: Entry<unknown>): string[] {
  const { words, transcribed, legalForm = '', isDesk } = name;
  const isFull = words.filter((word) => word.length > 1).length > 1 || /^\p{Lo}{2}/u.test(words.join(''));
  if (words.length === 0 || (address && !legalForm && (isDesk || !isFull))) return [];
  return [words, transcribed].map((spelt) => `${spelt.join(/^\p{Lo}/u.test(spelt[0] ?? '') ? '' : ' ')} ${legalForm}`);
}

/** `J. Smith`, `John Smith` and `john.smith@…` join `John A. Smith`, and `Acme` joins `Acme Ltd`, if no other fits. */
function joinShortForms<Item>(entries: readonly Entry<Item>[], groups: Groups<Entry<Item>>): void {
  const keyOf = (words: readonly string[]): string => `${words[0]?.[0]} ${words.at(-1)}`;
  const named = entries.filter(({ name }) => name.words.length > 0 && !name.isDesk);
  const byEnds = indexBy(named, ({ name }) => [keyOf(name.words)]);
  const lengthOf = ({ name }: Entry<Item>): number => name.words.join(' ').length;
  // Longer names go first, so that `J. Smith` finds `John Smith` and `John A. Smith` as one.
  for (const entry of entries.toSorted((one, other) => lengthOf(other) - lengthOf(one))) {
    const { name, address } = entry;
    const isBare = name.words.length === 0 && groups.sizeOf(entry) === 1;
    const words = isBare ? wordsOf(address.match(/^\p{L}{2,}[._]\p{L}{2,}(?=@)/u)?.[0] ?? '') : name.words;
    if (words.length === 0 || name.legalForm || name.isDesk) continue;
    const fits = (byEnds.get(keyOf(words)) ?? []).filter((other) =>
      other.name.legalForm
        ? other.name.words.join(' ') === words.join(' ')
        : (isBare || lengthOf(other) > lengthOf(entry)) && abbreviates(words, other.name.words),
    );
    const isInitial = words[0]?.length === 1;
    const [fit] = fits;
    if (fit && !(isInitial && address && fit.address) && fits.every((other) => groups.holdTogether(fit, other)))
      groups.join([fit, entry]);
  }
}

/** Given the same last word. Middle names may be missing from the short form. */
function abbreviates(short: readonly string[], long: readonly string[]): boolean {
  const stands = (word: string, full = ''): boolean => word === full || word === full[0];
  return (
    short.length > 1 && short.length <= long.length && short.slice(0, -1).every((word, at) => stands(word, long[at]))
  );
}

function indexBy<Value>(values: readonly Value[], keysOf: (value: Value) => readonly string[]): Map<string, Value[]> {
  const index = new Map<string, Value[]>();
  for (const value of values) {
    for (const key of keysOf(value)) {
      const bucket = index.get(key) ?? [];
      bucket.push(value);
      index.set(key, bucket);
    }
  }
  return index;
}

/** Disjoint sets. */
class Groups<Member> {
  private readonly groupOf: Map<Member, Member[]>;

  constructor(members: readonly Member[]) {
    this.groupOf = new Map(members.map((member) => [member, [member]]));
  }

  join(members: readonly Member[]): void {
    const groups = [...new Set(members.map((member) => this.groupOf.get(member) ?? []))];
    const [largest = [], ...others] = groups.sort((one, other) => other.length - one.length);
    for (const member of others.flat()) {
      largest.push(member);
      this.groupOf.set(member, largest);
    }
  }

  holdTogether(one: Member, other: Member): boolean {
    return this.groupOf.get(one) === this.groupOf.get(other);
  }

  sizeOf(member: Member): number {
    return this.groupOf.get(member)?.length ?? 0;
  }

  all(): Member[][] {
    return [...new Set(this.groupOf.values())];
  }
}
