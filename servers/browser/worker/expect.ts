import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';
import { onlyKnown } from './only-known.js';
import { type PageMatcher, pageMatchers } from './page-matchers.js';
import { valueMatchers } from './value-matchers.js';

const defaultWaitMs = 5000;
const pollMs = 50;

/** Playwright Test's `expect`, with the matchers of the two tables. */
export const expect = onlyKnown(
  (subject: unknown, message?: string) =>
    onlyKnown(
      { ...matchersOn(subject, true, message), not: onlyKnown(matchersOn(subject, false, message), 'The matcher ') },
      'The matcher ',
    ),
  'expect.',
);

function matchersOn(subject: unknown, wanted: boolean, message?: string): Record<string, unknown> {
  /** It is made before any wait, so that its stack has the line of the script. */
  const failure = (name: string, args: readonly unknown[]): Error =>
    new Error(
      `${message ? `${message}: ` : ''}expect(…).${wanted ? '' : 'not.'}${name}(${args.map(show).join(', ')}) failed.`,
    );
  const received = (error: Error, found: string): Error =>
    Object.assign(error, { message: `${error.message} ${found}` });

  const onValue =
    (name: string, holds: (...values: unknown[]) => boolean) =>
    (...args: unknown[]): void => {
      if (holds(subject, ...args) !== wanted) throw received(failure(name, args), `Received: ${show(subject)}`);
    };
  const onPage =
    (name: string, { takes, look }: PageMatcher) =>
    async (...args: unknown[]): Promise<void> => {
      const error = failure(name, args.slice(0, takes));
      const options = Object(args[takes]);
      const deadline = performance.now() + (options.timeout ?? defaultWaitMs);
      for (;;) {
        const { holds, found } = await look(Object(subject), args, options);
        if (holds === wanted) return;
        if (performance.now() >= deadline) throw received(error, `Received: ${show(found)}`);
        await sleep(pollMs);
      }
    };
  return Object.fromEntries([
    ...Object.entries(valueMatchers).map(([name, holds]) => [name, onValue(name, holds)]),
    ...Object.entries(pageMatchers).map(([name, matcher]) => [name, onPage(name, matcher)]),
  ]);
}

function show(value: unknown): string {
  return inspect(value, { depth: 4, maxStringLength: 500, breakLength: Number.POSITIVE_INFINITY });
}
