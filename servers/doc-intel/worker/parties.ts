import { isLegalForm, parseName, wordsOf } from '../entities/names.js';
import type { Role } from '../entities/roles.js';
import { leadingName, trailingName } from './name-spans.js';

/** How far after `between` the parties are looked for. */
const preambleChars = 1200;

const capacities =
  'borrower|buyer|client|company|consultant|contractor|counterparty|customer|disclosing party|distributor|employee|employer|guarantor|landlord|lender|lessee|lessor|licensee|licensor|party [a-z12]|party|provider|purchaser|receiving party|seller|service provider|supplier|tenant|vendor';
const noName = new RegExp(
  `^(${capacities}|you|us)s?$|\\b(address|amount|details|id|name|number|signature|status|terms|title|total|type)$`,
  'i',
);
const contractWord =
  /agreement|contract|\blease\b|\bdeed\b|licen[cs]e|memorandum|addendum|amendment|\bNDA\b|statement of work|entered into|vertrag|vereinbarung|contrat|overeenkomst/i;
const opener = /\b(?:between|by and among|zwischen|entre|tussen)\b:?|^#{0,6} ?parties:?$/gim;
const endOfPreamble = /\b(whereas|recitals|background|now,? therefore|it is agreed|agree as follows)\b|\n#/i;
const separator = /\s(?:and|und|et|en)\s|;|\n/i;
const listMark = /^[\s,:-]*(?:(?:\(\w{1,3}\)|\d{1,2}[.)])\s*)?(?:(?:and|the)\s+)*/i;
const definedTerm = new RegExp(
  `\\((?=["“'ht])(?:(?:hereinafter|referred to as|the),? )*["“']?(?:${capacities})["”']?\\)`,
  'gi',
);
/** A line of a form, of front matter, or of a table with two columns. */
const labelledLine = new RegExp(
  `^[-| ]{0,8}(${capacities}|parties|authors?|甲方|乙方) ?[:：|] ?([^|\\n]{0,300})\\|?$((?:\\n *- .{1,120})*)`,
  'gim',
);
/** Forms that are also ordinary words or abbreviations count only where a party is expected. */
const legalForm =
  /(?<=[\p{L}\p{N}.,] )(?:Inc|INC|Incorporated|Corp|CORP|Corporation|CORPORATION|Ltd|LTD|Limited|LIMITED|LLC|L\.L\.C|LLP|PLC|GmbH|GMBH|AG|KG|B\.V|BV|N\.V|S\.A|S\.p\.A|S\.r\.l|SARL|ApS|Oyj?)\b\.?(?! & Co|[ -](?:Liability|LIABILITY|Warranty|WARRANTY|Partnership|Edition|Tax))/gu;

export interface NameInText {
  readonly role: Role;
  readonly name: string;
  /** From 1. */
  readonly line: number;
}

interface Find extends Omit<NameInText, 'line'> {
  readonly at: number;
}

/** The parties to a contract, labelled authors, and companies with a legal form, in the order of the text. */
export function namesInText(markdown: string): NameInText[] {
  const text = markdown.replace(/\*+|~~|\[\^\w+\]/g, '').replaceAll('\u00a0', ' ');
  const finds = [...afterBetween(text), ...beforeDefinedTerms(text), ...afterLabels(text), ...withLegalForms(text)]
    .filter(({ name }) => name !== '' && !noName.test(name) && !wordsOf(name).every(isLegalForm))
    .sort((one, other) => one.at - other.at);
  let line = 1;
  let lineEnd = text.indexOf('\n');
  return finds.map(({ at, ...find }) => {
    for (; lineEnd !== -1 && lineEnd < at; lineEnd = text.indexOf('\n', lineEnd + 1)) line++;
    return { ...find, line };
  });
}

/** `This Agreement is made between Acme Ltd, of 1 High Street ("Seller"), and Jane Doe.` */
function* afterBetween(text: string): Generator<Find> {
  for (const { 0: words, index } of text.matchAll(opener)) {
    const lead = text.slice(Math.max(0, index - 300), index);
    const isOwnLine = /(^|\n)[#\s]*(by and )?$/i.test(lead) || !/between|among/i.test(words);
    const sentence = isOwnLine ? lead : (lead.split(/(?<=\p{Ll}{4})[.?!]\s/u).at(-1) ?? '');
    if (!contractWord.test(sentence)) continue;
    const start = index + words.length;
    const [preamble = ''] = text.slice(start, start + preambleChars).split(endOfPreamble, 1);
    for (const name of partiesIn(preamble))
      yield { role: 'party', name, at: start + Math.max(0, preamble.indexOf(name)) };
  }
}

function* partiesIn(preamble: string): Generator<string> {
  const [first = '', ...later] = preamble.trim().split(/\n\n+|\n(?=[-\d])/);
  const isList = (paragraph: string): boolean => /^(- )?(\(\w\)|\d[.)]|- )/.test(paragraph);
  let text = first;
  // The parties have a paragraph each where an `and`, or a list's mark, leads from one to the next.
  for (const [index, paragraph] of later.entries()) {
    const leadsOn = /(\b(and|und|et|en)|[;,])\W*$/i.test(text) || /^\W*(and|und|et|en)\b/i.test(paragraph);
    if (leadsOn || (isList(first) && isList(paragraph))) text += `;${paragraph}`;
    else if (!later.slice(index + 1, index + 4).some((next) => /^\W*(and|und|et|en)\W*$/i.test(next))) break;
  }
  const [sentence = ''] = text
    .replace(/\n/g, ' ')
    .replace(/ ?\([^()]{4,}\)/g, ',')
    .split(/(?<=\p{Ll}{3}|[,)]|Inc|Ltd|LLC|GmbH)(?<!Prof|Corp)\. (?=\p{Lu})/u, 1);
  let followsBareName = true;
  for (const piece of sentence.split(separator)) {
    const rest = piece.replace(listMark, '').trim();
    if (rest === '') continue;
    const name = leadingName(rest);
    // After a description, a lone word is more likely the `Wales` of `registered in England and Wales`.
    if (followsBareName || name.includes(' ')) yield name;
    followsBareName = name !== '' && /^\W*$/.test(rest.slice(name.length));
  }
}

/** `Jane Doe (the "Tenant")` */
function* beforeDefinedTerms(text: string): Generator<Find> {
  for (const { index } of text.matchAll(definedTerm)) {
    const lead = text.slice(Math.max(0, index - 200), index).trimEnd();
    const name = trailingName(lead);
    // What stands before the bracket can also be the end of an address or of a description.
    const before = lead.slice(0, lead.lastIndexOf(name));
    if (!/(\d,?|[\p{L}.],|\b(of|in|at|an?|England and)) (the )?$/u.test(before))
      yield { role: 'party', name, at: index };
  }
}

/** `Tenant: Jane Doe`, `parties: [Acme, Globex]` */
function* afterLabels(text: string): Generator<Find> {
  for (const { 1: label = '', 2: value = '', 3: items = '', index } of text.matchAll(labelledLine)) {
    const role = /^author/i.test(label) ? 'author' : 'party';
    const isList = /s$/i.test(label);
    const entries = isList ? (value.trim() || items).split(/,(?! ?(?:Inc|LLC|Ltd))|;| and |\n *- /) : [value];
    for (const entry of entries) {
      const bare = entry.replace(/^[\s"'[]+|[\s"'\]]+$/g, '');
      const name = bare.match(/^\p{sc=Han}{2,30}/u)?.[0] ?? leadingName(bare);
      // In a transcript, `Customer:` is followed by what the customer said.
      const isWhole = /^(\.?$|,| [(<])/.test(bare.slice(name.length));
      if (isWhole && (isList || /[ \p{sc=Han}]/u.test(name) || name === bare)) yield { role, name, at: index };
    }
  }
}

function* withLegalForms(text: string): Generator<Find> {
  for (const { 0: form, index } of text.matchAll(legalForm)) {
    const lead = text.slice(Math.max(0, index - 200), index + form.length);
    const name = trailingName(lead);
    const isDescription = /\ban? $/i.test(lead.slice(0, lead.lastIndexOf(name)));
    if (!isDescription && parseName(name).legalForm) yield { role: 'named', name, at: index };
  }
}
