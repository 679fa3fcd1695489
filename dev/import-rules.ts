import { posix } from 'node:path';
import { parse } from '@babel/parser';

export const layers = ['sdk', 'policy', 'registry', 'servers', 'orchestrator'];

/** Node's ways to the disk, the network and other processes. */
const inputOutput = /^node:(fs|net|tls|dgram|dns|https?|http2|child_process|worker_threads|sqlite)(\/|$)/;

const workerFile = /\.worker\.ts$|\/worker\//;

interface Import {
  /** A source file from the root, or a package. */
  readonly target: string;
  /** It is evaluated with the importing file, so it can be part of a cycle. */
  readonly isEager: boolean;
  readonly isTypeOnly: boolean;
}

/** Takes each source file's text by its path from the root. */
export function findImportProblems(sources: ReadonlyMap<string, string>): string[] {
  const graph = new Map([...sources].map(([file, text]) => [file, importsOf(file, text)]));
  const wrongWay = [...graph].flatMap(([file, imports]) =>
    imports.flatMap((imported) => {
      const rule = brokenRule(file, imported);
      return rule ? [`${file} imports ${imported.target}: ${rule}.`] : [];
    }),
  );
  return [...wrongWay, ...findCycles(graph)];
}

function brokenRule(file: string, { target, isTypeOnly }: Import): string | undefined {
  const [layer, domain] = file.split('/');
  const isSource = target.endsWith('.ts');
  if (target.startsWith('@modelcontextprotocol/') && !file.startsWith('orchestrator/mcp/'))
    return 'only orchestrator/mcp/ uses the MCP SDK';
  if (layer === 'orchestrator')
    return isSource && !layers.includes(target.split('/')[0] ?? '') ? 'that is not source' : undefined;

  // A worker is a child process that is handed what it may touch, so it and its own modules do their own I/O.
  const isInWorker = layer === 'servers' && workerFile.test(file);
  if (inputOutput.test(target)) return isInWorker ? undefined : `${layer}/ does no I/O of its own`;
  if (!isSource)
    return layer === 'sdk' && target !== 'zod' && !target.startsWith('node:') ? 'sdk/ depends on zod alone' : undefined;
  if (workerFile.test(target) && !isInWorker && !isTypeOnly) return 'only a worker runs the code of a worker';
  const allowed = layer === 'servers' ? ['sdk/', 'servers/common/', `servers/${domain}/`] : ['sdk/', `${layer}/`];
  return allowed.some((prefix) => target.startsWith(prefix))
    ? undefined
    : `it may import only ${[...new Set(allowed)].join(', ')}`;
}

function importsOf(file: string, text: string): Import[] {
  const resolve = (name: string): string =>
    name.startsWith('.') ? posix.join(posix.dirname(file), name).replace(/\.js$/, '.ts') : name;
  const imports: Import[] = [];
  const visit = (node: unknown): void => {
    if (typeof node !== 'object' || node === null) return;
    const { type, source, importKind, exportKind } = Object(node);
    if (/^(Import|Export)/.test(type) && typeof source?.value === 'string') {
      const isTypeOnly = (importKind ?? exportKind) === 'type';
      imports.push({ target: resolve(source.value), isEager: type !== 'ImportExpression' && !isTypeOnly, isTypeOnly });
    }
    for (const child of Object.values(node)) visit(child);
  };
  visit(
    parse(text, { sourceType: 'module', plugins: ['typescript'], createImportExpressions: true, attachComment: false })
      .program,
  );
  return imports;
}

function findCycles(graph: ReadonlyMap<string, readonly Import[]>): string[] {
  const cycles: string[] = [];
  const finished = new Set<string>();
  const visit = (file: string, trail: readonly string[]): void => {
    if (trail.includes(file)) cycles.push(`Import cycle: ${[...trail.slice(trail.indexOf(file)), file].join(' → ')}`);
    if (trail.includes(file) || finished.has(file)) return;
    for (const { target, isEager } of graph.get(file) ?? []) if (isEager) visit(target, [...trail, file]);
    finished.add(file);
  };
  for (const file of graph.keys()) visit(file, []);
  return cycles;
}
