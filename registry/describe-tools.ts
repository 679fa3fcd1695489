import * as z from 'zod';
import { changesSomething, type EffectKind, effectKinds } from '../sdk/effects.js';
import type { Forwarder, Tool, Toolset } from '../sdk/tool.js';
import type { JsonSchema, Manifest, ToolEntry } from './manifest.js';

/** Derives the manifest from the declarations. The build runs this, so that serving loads no toolset. */
export function describeToolsets(
  toolsets: readonly (Toolset & { source: string })[],
): Pick<Manifest, 'toolsets' | 'tools'> {
  const tools = toolsets.flatMap(({ id, tools }) => tools.map((tool) => describeTool(tool, id)));
  const names = tools.flatMap(({ name, aliases }) => [name, ...aliases]);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw new Error(`Two tools answer to the name ${repeated}.`);
  const homeless = toolsets.flatMap(({ selects = [] }) => selects).find((name) => !names.includes(name));
  if (homeless) throw new Error(`A toolset selects ${homeless}, which no toolset declares.`);
  return {
    toolsets: toolsets.map(({ id, summary, source, tools, selects = [], chores }) => ({
      id,
      summary,
      source,
      tools: [...tools.map(({ name }) => name), ...selects],
      chores: chores?.map(({ name }) => name),
    })),
    tools,
  };
}

function describeTool(tool: Tool | Forwarder, toolset: string): ToolEntry {
  const inputSchema = toPortableSchema(tool.input);
  const effects = effectKindsOf(tool, inputSchema);
  const readOnlyHint = !effects.some(changesSomething);
  return {
    name: tool.name,
    toolset,
    description: tool.description,
    aliases: tool.aliases ?? [],
    inputSchema,
    effects,
    needs: tool.needs ?? [],
    annotations: {
      readOnlyHint,
      openWorldHint: effects.some((kind) => ['network', 'exec', 'send', 'third-party'].includes(kind)),
    },
  };
}

/** A flat schema that every client accepts, without keywords that only cost tokens. */
function toPortableSchema(input: z.ZodObject): JsonSchema {
  const text = JSON.stringify(z.toJSONSchema(input, { io: 'input', reused: 'inline' }), (keyword, value) => {
    const isSafeIntegerBound = typeof value === 'number' && Math.abs(value) === Number.MAX_SAFE_INTEGER;
    const isNoise = keyword === '$schema' || keyword === 'propertyNames' || keyword === 'maxLength';
    return isSafeIntegerBound || isNoise || (keyword === 'minLength' && value === 1) ? undefined : value;
  });
  return JSON.parse(text);
}

function effectKindsOf(tool: Tool | Forwarder, schema: JsonSchema): EffectKind[] {
  const found = new Set(tool.mayAlso);
  if ('effects' in tool) {
    for (const sample of sampleArguments(schema)) {
      try {
        for (const { kind } of tool.effects(sample)) found.add(kind);
      } catch {
        // The sample made no sense to this tool. A kind that is missed here fails the first call that has it.
      }
    }
  }
  return effectKinds.filter((kind) => found.has(kind));
}

/** The required arguments alone, then with each value of each other argument in turn. */
function sampleArguments(schema: JsonSchema): Record<string, unknown>[] {
  const properties = Object.entries(schema.properties ?? {});
  const needed = properties.filter(
    ([name, { default: preset }]) => schema.required?.includes(name) || preset !== undefined,
  );
  const base = Object.fromEntries(
    needed.map(([name, property]) => [name, property.default ?? sampleValues(property)[0]]),
  );
  const varied = properties.flatMap(([name, property]) =>
    sampleValues(property).map((value) => ({ ...base, [name]: value })),
  );
  return [base, ...varied];
}

function sampleValues(schema: JsonSchema): unknown[] {
  if (schema.enum) return schema.enum;
  if (schema.anyOf) return schema.anyOf.flatMap(sampleValues);
  if (schema.type === 'boolean') return [false, true];
  if (schema.type === 'integer' || schema.type === 'number') return [schema.minimum ?? 1];
  if (schema.type === 'array') return sampleValues(schema.items ?? {}).map((item) => [item]);
  if (schema.type === 'object') return sampleArguments(schema);
  return [schema.const ?? 'https://example.com/sample'];
}
