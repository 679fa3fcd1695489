import type { Locator, Page } from 'playwright-core';
import { localOrigin } from '../../common/browser/local-site.js';

interface Options {
  readonly ignoreCase?: boolean;
  readonly [name: string]: unknown;
}

interface Look {
  /** Missing where there is no element to ask, which satisfies neither the matcher nor its negation. */
  readonly holds?: boolean;
  readonly found: unknown;
}

/** One look at a page or a locator. `expect` repeats it until it holds. */
export interface PageMatcher {
  /** How many arguments come before the options. */
  readonly takes: number;
  look(subject: Locator & Page, args: readonly unknown[], options: Options): Promise<Look>;
}

export const pageMatchers: Readonly<Record<string, PageMatcher>> = {
  toBeVisible: state('visible', (locator) => locator.isVisible()),
  toBeHidden: state('hidden', (locator) => locator.isHidden()),
  toBeAttached: state('attached', async (locator) => (await locator.count()) > 0),
  toBeEnabled: present(state('enabled', (locator) => locator.isEnabled())),
  toBeDisabled: present(state('disabled', (locator) => locator.isDisabled())),
  toBeEditable: present(state('editable', (locator) => locator.isEditable())),
  toBeChecked: present(state('checked', (locator) => locator.isChecked())),
  toBeFocused: present(state('focused', (locator) => locator.evaluate((element) => element.matches(':focus')))),
  toHaveCount: {
    takes: 1,
    look: (locator, [expected]) => locator.count().then((found) => ({ found, holds: found === expected })),
  },
  toHaveText: texts(false),
  toContainText: texts(true),
  toHaveValue: present(property(1, (locator) => locator.inputValue())),
  toHaveClass: present(property(1, (locator) => locator.getAttribute('class'))),
  toHaveId: present(property(1, (locator) => locator.getAttribute('id'))),
  toHaveAttribute: present(property(2, (locator, name) => locator.getAttribute(name))),
  toHaveCSS: present(
    property(2, (locator, name) =>
      locator.evaluate(
        (element, style) => element.ownerDocument.defaultView.getComputedStyle(element).getPropertyValue(style),
        name,
      ),
    ),
  ),
  toHaveTitle: property(1, (page) => page.title()),
  toHaveURL: {
    takes: 1,
    async look(page, [expected], options) {
      const found = page.url();
      const base = found.startsWith('http') ? found : localOrigin;
      const whole = typeof expected === 'string' ? new URL(expected, new URL('/', base)).href : expected;
      return { found, holds: matches(found, whole, options) };
    },
  },
};

/** As in `toBeChecked({ checked: false })`, the option of that name turns it round. */
function state(option: string, read: (locator: Locator) => Promise<boolean>): PageMatcher {
  return {
    takes: 0,
    async look(locator, _args, options) {
      const isSo = await read(locator);
      return { found: isSo ? option : `not ${option}`, holds: isSo === (options[option] ?? true) };
    },
  };
}

/** The last argument is the expected value. Without it, the property only has to exist. */
function property(takes: number, read: (subject: Locator & Page, name: string) => Promise<string | null>): PageMatcher {
  return {
    takes,
    async look(subject, args, options) {
      const found = await read(subject, String(args[0]));
      const expected = takes === 2 && args[1] === undefined ? /^/ : args[takes - 1];
      return { found, holds: found !== null && matches(found, expected, options) };
    },
  };
}

function texts(isPart: boolean): PageMatcher {
  const tidy = <Value>(text: Value): Value | string =>
    typeof text === 'string' ? text.replace(/\s+/g, ' ').trim() : text;
  return {
    takes: 1,
    async look(locator, [expected], options) {
      const all = (await (options.useInnerText ? locator.allInnerTexts() : locator.allTextContents())).map(tidy);
      if (!Array.isArray(expected) && all.length !== 1) return { found: `${all.length} elements` };
      const wanted = [expected].flat().map(tidy);
      let next = 0;
      for (const text of all) if (next < wanted.length && matches(text, wanted[next], options, isPart)) next++;
      return {
        found: Array.isArray(expected) ? all : all[0],
        holds: next === wanted.length && (isPart || next === all.length),
      };
    },
  };
}

function present({ takes, look }: PageMatcher): PageMatcher {
  return {
    takes,
    look: async (locator, ...rest) => ((await locator.count()) > 0 ? look(locator, ...rest) : { found: 'no element' }),
  };
}

function matches(text: string, expected: unknown, { ignoreCase }: Options, isPart = false): boolean {
  if (expected instanceof RegExp) return text.search(ignoreCase ? new RegExp(expected.source, 'i') : expected) >= 0;
  if (typeof expected !== 'string')
    throw new TypeError('The expected value has to be a string or a regular expression.');
  const fold = (value: string): string => (ignoreCase ? value.toLowerCase() : value);
  return isPart ? fold(text).includes(fold(expected)) : fold(text) === fold(expected);
}
