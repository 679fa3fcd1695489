/** Makes the use of a part of Playwright Test that is not built in here an error that says what to do. */
export function onlyKnown<Known extends object>(known: Known, label: string): Known {
  return new Proxy(known, {
    get(target, name) {
      if (name in target || typeof name === 'symbol' || name === 'then') return Reflect.get(target, name);
      throw new Error(
        `${label}${name} is not built in. There are: ${Object.keys(target).join(', ')}. For all of Playwright Test, add @playwright/test to the project and use run_npx.`,
      );
    },
  });
}
