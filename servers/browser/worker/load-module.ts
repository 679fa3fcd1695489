import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runInThisContext } from 'node:vm';
import { transform } from 'sucrase';

/**
 * Runs an ES module, CommonJS or TypeScript with `provided` in place of those packages, and returns its default export.
 * Every line stays where it is, so stack traces need no source map.
 */
export async function loadModule(
  source: string,
  name: string,
  provided: Readonly<Record<string, object>>,
): Promise<unknown> {
  const file = resolve(name);
  const fromWorkspace = createRequire(file);
  const module: { exports: Record<string, unknown> } = { exports: {} };
  const require = (specifier: string): unknown => {
    if (Object.hasOwn(provided, specifier)) return provided[specifier];
    if (specifier.startsWith('.'))
      throw new Error(
        `${name} imports ${specifier}, which the user was not shown. Put that code in the script itself.`,
      );
    return fromWorkspace(specifier);
  };
  const scope = {
    module,
    exports: module.exports,
    require: Object.assign(require, { main: module }),
    __filename: file,
    __dirname: dirname(file),
    __meta: { url: pathToFileURL(file).href, filename: file, dirname: dirname(file) },
  };
  const { code } = transform(source.replace(/^#!.*/, ''), {
    transforms: ['typescript', 'imports'],
    disableESTransforms: true,
    filePath: name,
  });
  // The inner block lets a module declare its own `__dirname` or `require`.
  const wrapped = `(async (${Object.keys(scope)}) => {{${code.replace(/\bimport\.meta(?=\.)/g, '__meta')}\n}})`;
  await runInThisContext(wrapped, { filename: name })(...Object.values(scope));
  return module.exports.default ?? module.exports;
}
