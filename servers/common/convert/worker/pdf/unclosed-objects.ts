import { damaged } from '../../unreadable.js';

const maxUnclosed = 200;
/** Most dictionaries end within this; one that does not is left out of the count. */
const lookedAtBytes = 2000;

/**
 * To repair a file, pdf.js reads each object whose dictionary is never closed on to the file's end. For thousands of
 * them that takes minutes.
 */
export function requireClosedObjects(bytes: Buffer): void {
  let unclosed = 0;
  for (let start = bytes.indexOf(' obj'); start !== -1; ) {
    const next = bytes.indexOf(' obj', start + 1);
    const isShort = next !== -1 && next - start <= lookedAtBytes;
    if (isShort && isUnclosed(bytes.toString('latin1', start, next)) && ++unclosed > maxUnclosed)
      throw damaged(`more than ${maxUnclosed} of its objects break off`);
    start = next;
  }
}

/** Strings and streams may hold anything. So an object with a string counts as closed, and a stream is left out. */
function isUnclosed(object: string): boolean {
  const [head = ''] = object.split(/(?<=>>\s*)stream/);
  return !head.includes('(') && head.split('<<').length > head.split('>>').length;
}
