import * as z from 'zod';
import { effectKinds } from '../../sdk/effects.js';
import type { Toolset } from '../../sdk/tool.js';
import { explainIssue } from '../config/schema-issues.js';

const callable = z.custom((value) => typeof value === 'function', 'it must be a function');
const toolName = z.string().regex(/^[a-z][a-z0-9_]{0,39}$/, 'it must be snake_case, of at most 40 characters');
const need = z.object({
  kind: z.enum(['program', 'setting', 'secret', 'package']),
  anyOf: z.array(z.string()),
  fix: z.string(),
});

const tool = z.object({
  name: toolName,
  description: z.string().min(1),
  aliases: z.array(toolName).optional(),
  // By its fields and not by its class, since the module has another copy of zod.
  input: z.custom((value) => Object(value)._zod?.def?.type === 'object', 'it must be a z.object() of zod 4'),
  effects: callable,
  run: callable,
  mayAlso: z.array(z.enum(effectKinds)).optional(),
  needs: z.array(need).optional(),
});

const toolset = z.object({
  id: z.string().regex(/^[a-z][a-z0-9-]*$/, 'it must be lower-case letters, digits and hyphens'),
  summary: z.string().min(1),
  tools: z.array(tool).min(1, 'it is empty. Give defineToolset its tools as modules: [{ myTool }]'),
});

/** No type checker has seen a user's module, so its mistakes are named here and not at a later call. */
export function assertToolset(value: unknown): asserts value is Toolset {
  if (typeof value !== 'object' || value === null)
    throw new Error('its default export must be defineToolset({ id, summary, modules }).');
  const { error } = toolset.safeParse(value);
  if (error) throw new Error(explainIssue(error, toolset, value).message);
}
