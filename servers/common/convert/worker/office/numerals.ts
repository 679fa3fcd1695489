const romanDigits = Object.entries({
  M: 1000,
  CM: 900,
  D: 500,
  CD: 400,
  C: 100,
  XC: 90,
  L: 50,
  XL: 40,
  X: 10,
  IX: 9,
  V: 5,
  IV: 4,
  I: 1,
});

/** A list's counter in one of Word's number formats. Those of other scripts come out as digits. */
export function numeral(value: number, format: string): string {
  if (format === 'none') return '';
  if (format === 'decimalZero') return String(value).padStart(2, '0');
  if (!(value >= 1 && value < 4000)) return String(value);
  const upper = format.endsWith('Roman') ? roman(value) : format.endsWith('Letter') ? letters(value) : String(value);
  return format.startsWith('lower') ? upper.toLowerCase() : upper;
}

function roman(value: number): string {
  let rest = value;
  let text = '';
  for (const [digit, worth] of romanDigits) {
    text += digit.repeat(Math.floor(rest / worth));
    rest %= worth;
  }
  return text;
}

/** Z is followed by AA, BB and so on. */
function letters(value: number): string {
  return String.fromCharCode(65 + ((value - 1) % 26)).repeat(Math.ceil(value / 26));
}
