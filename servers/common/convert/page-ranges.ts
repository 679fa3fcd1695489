import { ToolError } from '../../../sdk/errors.js';
import { count, shorten } from '../../../sdk/wording.js';

/** The numbers that `1-3,7,10-` names, ascending and once each. A range may run past the end. */
export function selectPages(ranges: string | undefined, total: number, noun = 'page'): number[] {
  const all = Array.from({ length: total }, (_, index) => index + 1);
  if (ranges === undefined || ranges.trim() === '') return all;
  const spans = ranges.split(',').map((range) => {
    const [, first = '', dash, last = ''] = range.trim().match(/^(\d*)\s*(?:([-–])\s*(\d*))?$/) ?? [];
    const start = Number(first || 1);
    const end = dash ? Number(last || Number.POSITIVE_INFINITY) : start;
    if ((first === '' && last === '') || start < 1 || end < start) {
      const given = shorten(ranges, 60);
      throw new ToolError(`pages: "${given}" is no list of ranges. Count from 1, as in "3" or "1-5,8,12-".`, 'invalid');
    }
    if (start > total)
      throw new ToolError(`There is no ${noun} ${start}; the file has ${count(total, noun)}.`, 'invalid');
    return { start, end };
  });
  return all.filter((page) => spans.some(({ start, end }) => page >= start && page <= end));
}
