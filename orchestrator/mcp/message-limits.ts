import { formatBytes } from '../../sdk/wording.js';

export const maxMessageBytes = 32 * 1024 * 1024;
export const tooLarge = `larger than ${formatBytes(maxMessageBytes)}`;

const maxDepth = 500;
/** Parsed, each takes some thirty times the three bytes of `{},`. */
const maxValues = 1_000_000;

/** What a client is told of a message that is `tooLarge`, or has another excess. */
export function refusalOf(excess: string): string {
  return `The message is ${excess}. Send less at a time.`;
}

/** How this JSON would exhaust the stack or the heap if it were parsed and walked, if it would. */
export function excessIn(text: string): string | undefined {
  if (text.length <= 2 * maxDepth) return undefined;
  let [depth, values] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at);
    else if (character === ']' || character === '}') depth--;
    else if (character === '[' || character === '{' || character === ',') {
      if (character !== ',' && ++depth > maxDepth) return `nested more than ${maxDepth} levels deep`;
      if (++values > maxValues) return 'made of more than a million values';
    }
  }
  return undefined;
}

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end !== -1; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}
