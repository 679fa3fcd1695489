import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { ToolError } from '../../../../sdk/authoring.js';

/** Loads optional peer dependencies in a worker, or fails with `not-found` and the command that installs them. */
export function optIn<Exports extends unknown[]>(purpose: string, names: readonly string[]): Exports {
  const require = createRequire(import.meta.url);
  try {
    for (const name of names) require.resolve(name);
  } catch {
    // A built worker is in dist/workers/.
    const root = fileURLToPath(new URL('../..', import.meta.url));
    throw new ToolError(`${purpose} is opt-in. In ${root}, run: npm install --no-save ${names.join(' ')}`, 'not-found');
  }
  // Only the caller knows what the packages export.
  return names.map((name) => require(name)) as Exports;
}
