import { mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import * as z from 'zod';
import { lazy } from '../../../servers/common/lazy.js';
import { writePrivateFile } from '../../store/private-files.js';
import type { Connection } from './connection.js';
import type { RequestOptions } from './peer.js';
import { RpcError, rpcCodes } from './wire.js';

const maxPages = 100;
export const maxListed = 5000;

/** Built at first use, since most starts read no definitions. */
const definitionsSchema = lazy(() => {
  const name = z.string().min(1).max(1000);
  /** Some servers send null, or another type, for what they leave out. One such field must not cost a client its list. */
  const optional = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
    schema.optional().catch(undefined);
  const text = optional(z.string());
  const flag = optional(z.boolean());
  const described = { name, title: text, description: text };

  const hints = { readOnlyHint: flag, destructiveHint: flag, idempotentHint: flag, openWorldHint: flag };
  const tool = z.object({ ...described, inputSchema: z.unknown().optional(), annotations: optional(z.object(hints)) });
  const prompt = z.object({ ...described, arguments: optional(z.array(z.object({ ...described, required: flag }))) });
  const resource = z.object({ ...described, uri: z.string(), mimeType: text, size: optional(z.number()) });
  const resourceTemplate = z.object({ ...described, uriTemplate: z.string(), mimeType: text });

  const listOf = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
    z.array(z.unknown()).transform((items) => items.flatMap((one) => item.safeParse(one).data ?? []));

  return z.object({
    instructions: text,
    /** The capabilities that it declared. */
    offers: z.array(z.string()),
    /** Prompts and resources come after the tools, and a short-lived process may not wait for them. */
    isComplete: flag,
    tools: listOf(tool),
    prompts: listOf(prompt),
    resources: listOf(resource),
    resourceTemplates: listOf(resourceTemplate),
  });
});

/** What a server offers, as it last said. */
export type Definitions = z.output<ReturnType<typeof definitionsSchema>>;
export type ToolDefinition = Definitions['tools'][number];
export type ListName = keyof typeof lists;

const lists = {
  tools: { method: 'tools/list', capability: 'tools' },
  prompts: { method: 'prompts/list', capability: 'prompts' },
  resources: { method: 'resources/list', capability: 'resources' },
  resourceTemplates: { method: 'resources/templates/list', capability: 'resources' },
} as const;

export const noDefinitions: Definitions = { offers: [], tools: [], prompts: [], resources: [], resourceTemplates: [] };

/** All pages of one list, without the entries that are malformed. */
export async function fetchList(
  connection: Connection,
  list: ListName,
  options: RequestOptions,
): Promise<Partial<Definitions>> {
  const { method, capability } = lists[list];
  const isDeclared = connection.greeting.capabilities[capability] !== undefined;
  const items: unknown[] = [];
  let cursor: unknown;
  try {
    // Hand-written servers often have tools without declaring them.
    for (let page = 0; (isDeclared || list === 'tools') && page < maxPages && items.length < maxListed; page++) {
      const result = await connection.request(method, cursor ? { cursor } : {}, options);
      if (Array.isArray(result[list])) items.push(...result[list].slice(0, maxListed - items.length));
      if (!result.nextCursor || result.nextCursor === cursor) break;
      cursor = result.nextCursor;
    }
  } catch (error) {
    if (!(error instanceof RpcError) || (isDeclared && error.fault.code !== rpcCodes.methodNotFound)) throw error;
  }
  return { [list]: definitionsSchema().shape[list].parse(items) };
}

export function readCachedDefinitions(path: string): Definitions | undefined {
  try {
    return definitionsSchema().parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    return undefined;
  }
}

export function cacheDefinitions(path: string, json: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writePrivateFile(path, json);
  } catch {
    // The next process asks the server again.
  }
}
