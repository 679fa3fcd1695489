import { posix } from 'node:path';

const scriptEndings = ['ts', 'tsx', 'js', 'jsx', 'mts', 'mjs', 'cts', 'cjs'].flatMap((ending) => [
  `.${ending}`,
  `/index.${ending}`,
]);

/** Which of `files` an import means, judged by paths alone. */
export function resolveImport(from: string, module: string, files: ReadonlySet<string>): string | undefined {
  const candidates = from.endsWith('.py') ? pythonCandidates(from, module) : scriptCandidates(from, module);
  for (const candidate of candidates) if (candidate !== from && files.has(candidate)) return candidate;
  return undefined;
}

/** An alias such as `@/lib/db` is taken to start at a folder above the file, or at its `src`. */
function* scriptCandidates(from: string, module: string): Generator<string> {
  const isRelative = /^\.\.?(\/|$)/.test(module);
  if (!isRelative && !module.includes('/')) return;
  for (const root of isRelative ? [posix.dirname(from)] : rootsAbove(from)) {
    const path = posix.join(root, module.replace(/^[@~#]\/|^[@~#$]/, ''));
    yield path;
    for (const ending of scriptEndings) yield posix.normalize(path.replace(/\.[cm]?jsx?$/, '') + ending);
  }
}

/** The longest part of the dotted name that is a module. */
function* pythonCandidates(from: string, module: string): Generator<string> {
  const dots = module.search(/[^.]|$/);
  const names = module.slice(dots).split('.');
  const roots = dots > 0 ? [posix.join(from, '../'.repeat(dots))] : rootsAbove(from);
  for (let length = names.length; length >= (dots > 0 ? 0 : 1); length--) {
    for (const root of roots) {
      const path = posix.join(root, ...names.slice(0, length));
      yield `${path}.py`;
      yield posix.join(path, '__init__.py');
    }
  }
}

/** Nearest first. */
function rootsAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return [folder, posix.join(folder, 'src'), ...(folder === '.' ? [] : rootsAbove(folder))];
}
