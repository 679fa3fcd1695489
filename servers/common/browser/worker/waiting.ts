import { stripVTControlCharacters } from 'node:util';
import { messageOf, ToolError } from '../../../../sdk/errors.js';
import { shorten } from '../../../../sdk/wording.js';

const answerMs = 20_000;

export class Unresponsive extends ToolError {}

/** For what Playwright would wait for without end, as when a page's script never returns. */
export function inTime<Result>(work: Promise<Result>, limitMs = answerMs): Promise<Result> {
  return new Promise((resolve, reject) => {
    const late = (): void =>
      reject(new Unresponsive(`The page did not answer within ${limitMs / 1000} s. A script in it may never end.`));
    const timer = setTimeout(late, limitMs);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Playwright's message and, in place of its whole log, the line that says what was in the way. */
export function explain(error: unknown): string {
  if (error instanceof ToolError) return error.message;
  const [headline = '', log = ''] = stripVTControlCharacters(messageOf(error)).split(/\nCall log:/);
  const obstacle = log.match(/[^\n]*(intercepts pointer events|element is (not \w+|outside of the viewport))/g)?.at(-1);
  const cause = headline.replace(/^\w+\.\w+: (Error: )?/, '').replace(/\n\s+at .*/g, '');
  return shorten([cause.trim(), obstacle?.replace(/^[\s-]+/, '')].filter(Boolean).join(' '), 800);
}
