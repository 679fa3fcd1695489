import type { ToolEntry } from '../../../registry/manifest.js';
import { exposedName, isPortable, maxNameChars, namePrefix } from '../../../registry/upstream-names.js';
import { portableSchema } from '../../../registry/upstream-schemas.js';
import type { JudgedTool, Upstream } from './upstream.js';

/** Requests other than tool calls that reach a server. Each takes the pipeline as a tool that is never listed. */
export const operations = ['prompts/get', 'resources/read', 'resources/subscribe', 'completion/complete'] as const;
export type Operation = (typeof operations)[number];

/** A tool or an operation of a third-party server, as the catalog offers it. */
export interface UpstreamEntry extends ToolEntry {
  readonly upstream: Upstream;
  /** The server's own name for it. */
  readonly original: string;
  /** A rule may name it as it is exposed, or by the server's name and its own in full. */
  readonly ruleNames: readonly string[];
  /** Missing for an operation. */
  readonly judged?: JudgedTool;
}

/** What of the built-in names is taken. */
export interface BuiltIns {
  hasTool(name: string): boolean;
  toolsetIdFor(server: string): string;
}

export function isUpstreamEntry(entry: ToolEntry): entry is UpstreamEntry {
  return 'upstream' in entry;
}

export function isWithheld(entry: UpstreamEntry): boolean {
  return entry.judged?.standing === 'changed';
}

/** The slash keeps it apart from every tool's name. */
export function operationName(server: string, operation: Operation): string {
  return namePrefix(server) + operation;
}

/** Every known tool by its exposed name. Where two want the same name, a built-in wins, then the earlier server. */
export function buildToolTable(upstreams: Iterable<Upstream>, builtIns: BuiltIns): Map<string, UpstreamEntry> {
  const table = new Map<string, UpstreamEntry>();
  const isTaken = (name: string): boolean => table.has(name) || builtIns.hasTool(name);
  for (const upstream of upstreams) {
    // `a_b` keeps its name, and the rules about it, beside a tool `a.b` that would be spelled the same.
    const tools = [...upstream.tools].sort(([left], [right]) => Number(isPortable(right)) - Number(isPortable(left)));
    for (const [original, judged] of tools) {
      const { description, title, inputSchema, annotations } = judged.definition;
      const name = exposedName(upstream.name, upstream.prefix, original, isTaken);
      const inFull = [`${upstream.name}_${original}`, namePrefix(upstream.name) + original, upstream.prefix + original];
      table.set(name, {
        ...commonFields(upstream, builtIns),
        name,
        original,
        judged,
        ruleNames: [...new Set([name, ...inFull.filter((other) => !builtIns.hasTool(other))])],
        description: description ?? title ?? `The tool ${original} of ${upstream.name}.`,
        inputSchema: portableSchema(inputSchema),
        annotations: {
          readOnlyHint: judged.standing === 'reviewed' && annotations?.readOnlyHint === true,
          openWorldHint: true,
        },
      });
    }
  }
  return table;
}

/** A tool that is listed under a shortened name also answers to the whole one, which its own docs use. */
export function findByFullName(table: ReadonlyMap<string, UpstreamEntry>, name: string): UpstreamEntry | undefined {
  if (name.length <= maxNameChars) return undefined;
  return [...table.values()].find(({ upstream, original }) => upstream.prefix + original === name);
}

export function operationEntry(upstream: Upstream, operation: Operation, builtIns: BuiltIns): UpstreamEntry {
  const name = operationName(upstream.name, operation);
  return {
    ...commonFields(upstream, builtIns),
    name,
    original: operation,
    ruleNames: [name, upstream.prefix + operation],
    description: `The request ${operation} to ${upstream.name}.`,
    inputSchema: { type: 'object' },
    annotations: { readOnlyHint: false, openWorldHint: true },
  };
}

function commonFields(
  upstream: Upstream,
  builtIns: BuiltIns,
): Pick<UpstreamEntry, 'upstream' | 'toolset' | 'aliases' | 'effects' | 'needs'> {
  return { upstream, toolset: builtIns.toolsetIdFor(upstream.name), aliases: [], effects: ['third-party'], needs: [] };
}
