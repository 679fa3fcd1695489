const wordSet = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

/** Each line holds the spellings of one legal form, as `fold` gives them. */
const legalForms: ReadonlyMap<string, string> = new Map(
  [
    'inc incorporated corp corporation co company',
    'ltd limited',
    ...'llc llp lp plc gmbh ag kg ug bv nv sa sas sarl srl spa sl ab asa aps oy oyj kk pty pte pvt'.split(' '),
  ].flatMap((line) => line.split(' ').map((spelling): [string, string] => [spelling, line])),
);
/** These are given names and surnames too. */
const doubtfulForms = wordSet('sa spa ab co oy asa');

const organizationWords = wordSet(`agency associates association authority bank board college commission committee
  consulting council department enterprises foundation fund group holdings hospital industries institute insurance
  international laboratories labs logistics ministry partners properties school services society solutions studio
  systems technologies trust union university ventures`);
/** Mailboxes of many unrelated senders have such names. */
const deskWords = wordSet(`account accounts admin administrator billing care customer daemon delivery desk help helpdesk
  hr info mail mailer marketing newsletter no noreply notifications office payable postmaster reply sales security
  service subsystem support team the`);
const titles = wordSet('mr mrs ms miss mx dr prof professor sir dame herr frau mme ing phd md esq mba');

const placeholder =
  /^(admin(istrator)?|anonymous|author|guest( user)?|owner|unknown( author| creator)?|(microsoft )?(office|windows) user|user( name)?|n\/?a|none|tb[cd]|undisclosed.recipients:?;?|python-\w+|openpyxl|apache poi|pptxgenjs|sheetjs|\P{L}*)$/iu;

/** What programs and templates put where a name belongs. */
export function isPlaceholder(name: string): boolean {
  return placeholder.test(name.replace(/^[([]|[)\]]$/g, ''));
}

/** Without case, accents and the dots of abbreviations. */
export function fold(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/(?<=\p{sc=Latin})\p{M}+/gu, '')
    .normalize()
    .toLowerCase()
    .replace(/[øłđıß]/g, (letter) => ({ ø: 'o', ł: 'l', đ: 'd', ı: 'i' })[letter] ?? 'ss')
    .replace(/['’]/g, '');
}

export function wordsOf(text: string): string[] {
  return fold(text).match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
}

export function isLegalForm(word: string): boolean {
  return legalForms.has(word.replaceAll('.', '').toLowerCase());
}

export function isOrganizationWord(word: string): boolean {
  return organizationWords.has(word.toLowerCase());
}

export function isTitle(word: string): boolean {
  return titles.has(word.replaceAll('.', '').toLowerCase());
}

/** A name taken apart, so that its spellings can be compared. */
export interface Name {
  /** A person's given names come first. Titles and the legal form are left out. */
  readonly words: readonly string[];
  /** The same with `ue` for `ü`, as German is spelt where there are no umlauts. */
  readonly transcribed: readonly string[];
  readonly legalForm?: string;
  readonly isOrganization: boolean;
  /** Such as `Customer Support`, which says nothing about whose it is. */
  readonly isDesk: boolean;
}

export function parseName(written: string): Name {
  const bare = written
    .normalize()
    .replace(/\([^()]*\)|\[[^[\]]*\]| via .*| [|@] .*|^\S+@\S+$/g, ' ')
    .replace(/(?<!\p{L})(?:\p{L}\.){2,}(?:\p{L}\.?)?/gu, (letters) =>
      isLegalForm(letters) ? letters.replaceAll('.', '') : letters,
    )
    .replace(/Ph\.D|M\.D\.|&| and /g, ' ');
  const { words, legalForm } = partsOf(bare);
  const withoutUmlauts = bare.replace(/[äöü]/gi, (letter) => `${letter.normalize('NFD')[0]}e`);
  return {
    words,
    transcribed: withoutUmlauts === bare ? words : partsOf(withoutUmlauts).words,
    legalForm,
    isOrganization: legalForm !== undefined || words.some(isOrganizationWord),
    isDesk: words.length > 0 && words.every((word) => deskWords.has(word)),
  };
}

function partsOf(name: string): Pick<Name, 'words' | 'legalForm'> {
  const words = wordsOf(name.replace(/^the /i, ''));
  const last = words.at(-1) ?? '';
  const isSurname = doubtfulForms.has(last) && /^\p{Lu}\p{Ll}+$/u.test(name.trim().split(' ').at(-1) ?? '');
  const legalForm = words.length > 1 && !(isSurname && words.length === 2) ? legalForms.get(last) : undefined;
  if (legalForm)
    return { words: words.slice(0, Math.max(1, words.findLastIndex((word) => !isLegalForm(word)) + 1)), legalForm };
  const [first = [], second = [], ...rest] = name
    .split(',')
    .map((piece) => wordsOf(piece).filter((word) => !titles.has(word)));
  const isInverted = !/^(jr|sr|ii|iii)$/.test(second.join(' ')) && !words.some(isOrganizationWord);
  const ordered = (isInverted ? [second, first, ...rest] : [first, second, ...rest]).flat();
  return { words: ordered[0] === 'the' ? ordered.slice(1) : ordered };
}
