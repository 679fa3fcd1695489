export interface PageElement {
  readonly role: string;
  readonly ref: string;
  readonly name: string;
  /** Such as `checked` or `disabled`. */
  readonly states: readonly string[];
  /** What follows the colon: its text, or a field's value. */
  text: string;
  /** Its address or placeholder, and the text in it. */
  details: string;
  readonly parent?: PageElement;
}

const rolesByWord: Readonly<Record<string, string>> = {
  'field input box textarea': 'textbox searchbox combobox spinbutton',
  'dropdown select menu': 'combobox listbox menu',
  'toggle tick': 'checkbox switch',
  'image picture icon logo': 'img',
  title: 'heading',
};
const interactive =
  /^(button|link|textbox|searchbox|combobox|listbox|checkbox|radio|switch|slider|spinbutton|tab|option|menuitem\w*)$/;
const fillers = new Set('a an the of for to on at with that this and is element'.split(' '));

/** Reads the lines of a Playwright snapshot, such as `- button "Save" [disabled] [ref=e4]: text`. */
export function parseSnapshot(snapshot: string): PageElement[] {
  const elements: PageElement[] = [];
  const open: { indent: number; element: PageElement }[] = [];
  for (const line of snapshot.split(/\r?\n/)) {
    const [, spaces, entry] = line.match(/^( *)- (.*)$/) ?? [];
    if (spaces === undefined || entry === undefined) continue;
    while ((open.at(-1)?.indent ?? -1) >= spaces.length) open.pop();
    const parent = open.at(-1)?.element;
    const element = parseEntry(entry, parent);
    if (parent)
      parent.details =
        `${parent.details} ${element ? element.name || element.text : entry.replace(/^\/?\w+: /, '')}`.slice(0, 300);
    if (!element) continue;
    elements.push(element);
    open.push({ indent: spaces.length, element });
  }
  return elements;
}

function parseEntry(entry: string, parent?: PageElement): PageElement | undefined {
  // YAML puts a key in single quotes where it holds a colon.
  const plain = entry.replace(/^'((?:[^']|'')*)'/, (_, key: string) => key.replaceAll("''", "'"));
  const [, role, name = '', attributes = '', text = ''] =
    plain.match(/^([a-z]+)(?: "((?:[^"\\]|\\.)*)")?((?: \[[^\]]*\])*)(?:: ?(.*))?$/) ?? [];
  const ref = attributes.match(/\[ref=(\w+)\]/)?.[1];
  if (!role || !ref) return undefined;
  const states = attributes.match(/(?<=\[)(checked|disabled|expanded|selected|pressed)\b[^\]]*/g) ?? [];
  return { role, ref, name: name.replace(/\\(.)/g, '$1'), states, text, details: '', parent };
}

/** Best first. A word counts most in an element's name, then as its role, in its details, and in what is around it. */
export function searchElements(elements: readonly PageElement[], description: string): PageElement[] {
  const all = wordsOf(description);
  const telling = all.filter((word) => !fillers.has(word));
  const wanted = telling.length > 0 ? telling : all;
  return elements
    .map((element) => ({ element, score: scoreOf(element, wanted) }))
    .filter(({ score }) => score > 0)
    .sort((left, right) => right.score - left.score)
    .map(({ element }) => element);
}

function scoreOf(element: PageElement, wanted: readonly string[]): number {
  const { role, name, text, details, parent } = element;
  const label = wordsOf(name || text);
  const inside = wordsOf(`${text} ${details}`);
  const around = wordsOf([parent?.name, parent?.details, parent?.parent?.name, parent?.parent?.details].join(' '));
  const isControl = interactive.test(role);
  const said = wanted.filter((word) => !namesRole(word, role));
  const own = sum(said.map((word) => (has(label, word) ? 4 : has(inside, word) ? (isControl ? 3 : 1) : 0)));
  const nearby = said.filter((word) => !has(label, word) && has(around, word)).length;
  const byRole = said.length < wanted.length ? 3 : 0;
  if (own === 0 && !(byRole && (nearby > 0 || said.length === 0))) return 0;
  const exactness = label.filter((word) => wanted.includes(word)).length / Math.max(label.length, 1);
  return own + nearby * 2 + byRole + exactness + (isControl ? 1 : 0);
}

function namesRole(word: string, role: string): boolean {
  const meant = Object.entries(rolesByWord).find(([words]) => words.split(' ').includes(word))?.[1];
  return word === role || word === `${role}s` || Boolean(meant?.split(' ').includes(role));
}

/** Also as the start of a word, as two words written together ("login"), and inside a script that has no spaces. */
function has(words: readonly string[], wanted: string): boolean {
  return words.some(
    (word, index) =>
      word === wanted ||
      word + words[index + 1] === wanted ||
      (wanted.length > 3 && word.startsWith(wanted)) ||
      (/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u.test(wanted) && word.includes(wanted)),
  );
}

function wordsOf(text: string): string[] {
  return (
    text
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
