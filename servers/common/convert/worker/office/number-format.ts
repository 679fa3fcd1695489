import { format, getFormatDateInfo, getFormatInfo } from 'numfmt';

/** The days between the two starts that Excel counts dates from. */
const days1904 = 1462;
const options = { nbsp: false, dateSpanLarge: true, dateErrorNumber: true };

/** The formats that a file names by number alone (ECMA-376, 18.8.30). Any date code will do, as dates are shown alike. */
const builtIn: Readonly<Record<number, string>> = {
  1: '0',
  2: '0.00',
  3: '#,##0',
  4: '#,##0.00',
  5: '$#,##0;($#,##0)',
  6: '$#,##0;($#,##0)',
  7: '$#,##0.00;($#,##0.00)',
  8: '$#,##0.00;($#,##0.00)',
  9: '0%',
  10: '0.00%',
  11: '0.00E+00',
  12: '# ?/?',
  13: '# ??/??',
  18: 'h:mm AM/PM',
  19: 'h:mm:ss AM/PM',
  20: 'h:mm',
  21: 'h:mm:ss',
  22: 'yyyy-mm-dd h:mm',
  32: 'h:mm',
  33: 'h:mm:ss',
  37: '#,##0;(#,##0)',
  38: '#,##0;(#,##0)',
  39: '#,##0.00;(#,##0.00)',
  40: '#,##0.00;(#,##0.00)',
  41: '#,##0;(#,##0)',
  42: '$#,##0;($#,##0)',
  43: '#,##0.00;(#,##0.00)',
  44: '$#,##0.00;($#,##0.00)',
  45: 'mm:ss',
  46: '[h]:mm:ss',
  47: 'mm:ss.0',
  48: '##0.0E+0',
};

export function builtInFormat(id: number): string {
  const isDate = (id >= 14 && id <= 17) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
  return builtIn[id] ?? (isDate ? 'yyyy-mm-dd' : 'General');
}

export type NumberFormat = (value: number) => string;

/** Shows numbers as Excel does, except that dates are ISO 8601: 01/02/24 means different days to different readers. */
export function numberFormat(code: string, countsFrom1904 = false): NumberFormat {
  if (/^(general|@|)$/i.test(code)) return general;
  try {
    const { pattern, offset } = patternFor(code, countsFrom1904);
    return (value) => {
      try {
        return (
          format(pattern, value + offset, options)
            .replace(/\s+/g, ' ')
            .trim() || general(value)
        );
      } catch {
        return general(value);
      }
    };
  } catch {
    return general;
  }
}

function patternFor(code: string, countsFrom1904: boolean): { pattern: string; offset: number } {
  if (!getFormatInfo(code).isDate || /\[(h+|m+|s+)\]/i.test(code)) return { pattern: code, offset: 0 };
  const { year, month, day, hours, seconds } = getFormatDateInfo(code);
  if (!year && !month && !day) return { pattern: code, offset: 0 };
  const time = seconds ? ' hh:mm:ss' : hours ? ' hh:mm' : '';
  return { pattern: `yyyy-mm-dd${time}`, offset: countsFrom1904 ? days1904 : 0 };
}

/** Excel keeps 15 digits, which also hides the noise of binary fractions. */
function general(value: number): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(15)));
}
