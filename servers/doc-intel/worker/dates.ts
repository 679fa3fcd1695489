import { posix } from 'node:path';

/** A document gives its own date near its start. */
const openingChars = 4000;
const months = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const cue =
  /\b(?:dated|as of|(?:made|entered into|signed|executed)(?: on)?|effective(?: date| from| on)?|(?<![a-z] )(?:date|datum))\b[\s:|*_"']*(?:(?:the|this|is)\s+)?/gi;

/** `01/02/2024` is left out: it is another day in another country. */
const forms = [
  /^(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)/,
  /^(?<day>\d{1,2})\.(?<month>\d{1,2})\.(?<year>\d{4})/,
  /^(?<day>\d{1,2})(?:st|nd|rd|th|\.)?\s+(?:day\s+)?(?:of\s+)?(?<month>[a-z]{3,9})\.?,?\s+(?<year>\d{4})/i,
  /^(?<month>[a-z]{3,9})\.?\s+(?<day>\d{1,2})(?:st|nd|rd|th)?,?\s+(?<year>\d{4})/i,
];

/** The day that follows words such as `dated`, `as of` or `Date:`, in ISO 8601. */
export function statedDate(markdown: string): string | undefined {
  const opening = markdown.slice(0, openingChars);
  for (const { 0: words, index } of opening.matchAll(cue)) {
    const rest = opening.slice(index + words.length);
    const date = forms.map((form) => isoDay(rest.match(form)?.groups)).find(Boolean);
    if (date) return date;
  }
  return undefined;
}

export function dateInName(path: string): string | undefined {
  const form = /(?<!\d)(?<year>(?:19|20)\d\d)([-_.]?)(?<month>\d\d)\2(?<day>\d\d)(?!\d)/;
  return isoDay(posix.basename(path).match(form)?.groups);
}

function isoDay({ year = '', month = '', day = '' }: Record<string, string> = {}): string | undefined {
  const monthNumber = Number(month) || months.indexOf(month.slice(0, 3).toLowerCase()) + 1;
  const date = new Date(Date.UTC(Number(year), monthNumber - 1, Number(day)));
  const exists = date.getUTCMonth() === monthNumber - 1 && date.getUTCDate() === Number(day);
  return exists ? date.toISOString().slice(0, 10) : undefined;
}
