import type { Node } from 'web-tree-sitter';
import type { FileFacts, Surface } from './facts.js';
import type { Dialect } from './flow/code.js';
import { type Observations, observe } from './flow/interpreter.js';
import { lowerJavaScript } from './flow/lower-javascript.js';
import { lowerPython } from './flow/lower-python.js';
import type { Routine } from './flow/values.js';
import { findFlows, findSources } from './flows.js';
import { guardsByRoutine } from './routes/guards.js';
import { isDjangoView } from './routes/python-routes.js';
import { findSurface } from './routes/surface.js';
import { findWeaknesses } from './rules/weaknesses.js';

/** The rules cover these languages. Other files are only searched for secrets. */
export function dialectOf(path: string): Dialect | undefined {
  if (/\.([cm]?[jt]s|[jt]sx)$/i.test(path)) return 'javascript';
  return /\.py$/i.test(path) ? 'python' : undefined;
}

/** `root` is the file's syntax tree, which may have errors in it. Secrets are not looked for here. */
export function analyzeSource(path: string, text: string, root: Node): FileFacts {
  const dialect = dialectOf(path) ?? 'javascript';
  const seen = observe(dialect === 'python' ? lowerPython(root) : lowerJavaScript(root));
  const surface = findSurface(path, text, dialect, seen);
  const reading = { dialect, seen, handlers: handlersOf(seen, surface) };
  const { flows, suspects } = findFlows(reading);
  const starts = new Set(flows.map(({ from }) => from.routine));
  const routines = [...guardsByRoutine(seen)]
    .filter(([{ id }, guards]) => starts.has(id) || guards.length > 0)
    .map(([{ id, names, code }, guards]) => ({
      id,
      names: [...new Set(names)],
      parameters: code?.parameters.map(({ pattern }) => (pattern.kind === 'name' ? pattern.name : '')) ?? [],
      guards,
    }));
  const findings = [...suspects, ...findWeaknesses(seen), ...findSources(reading)];
  return { findings, imports: [...seen.imports], flows, routines, surface };
}

function handlersOf(seen: Observations, { routes }: Surface): Set<Routine> {
  const registered = new Set(routes.map(({ handler }) => handler?.routine));
  return new Set(seen.routines.filter((routine) => registered.has(routine.id) || isDjangoView(routine, seen)));
}
