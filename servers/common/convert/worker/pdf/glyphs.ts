const combiningAccents: Readonly<Record<string, string>> = {
  '´': '\u0301',
  '¨': '\u0308',
  ˆ: '\u0302',
  '˜': '\u0303',
  ˇ: '\u030c',
  '˚': '\u030a',
};

/** TeX's bitmap fonts do not say which letters they hold, and have these in the places of control characters. */
const texGlyphs: Readonly<Record<number, string>> = {
  16: '“',
  17: '”',
  21: '–',
  22: '—',
  27: 'ff',
  28: 'fi',
  29: 'fl',
  30: 'ffi',
  31: 'ffl',
};

/** Undoes what typesetting did to words, so that they can be read and found. */
export function withLettersRestored(text: string): string {
  const spelled = /[a-z]{2}/i.test(text)
    ? text.replace(/\p{Cc}/gu, (glyph) => texGlyphs[glyph.charCodeAt(0)] ?? ' ')
    : text;
  return withAccentsOnLetters(spelled).replace(/(?: ?\.){6,} ?/g, ' … ');
}

/** TeX draws an accent first, and then its letter under it. */
export function withAccentsOnLetters(text: string): string {
  return text.replace(/([´¨ˆ˜ˇ˚])([aceinorsuyzı])/gi, (whole, accent: string, letter: string) => {
    const isApostrophe = accent === '´' && letter === 's';
    return isApostrophe ? whole : (letter.replace('ı', 'i') + combiningAccents[accent]).normalize();
  });
}
