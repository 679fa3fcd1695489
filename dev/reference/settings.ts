import * as z from 'zod';
import { settingsSchema } from '../../orchestrator/config/settings.js';
import { loadSettingsSection } from '../../orchestrator/modules.js';
import type { Manifest } from '../../registry/manifest.js';
import { code, table } from './markdown.js';

type Schema = z.core.JSONSchema.JSONSchema;

export async function settingsPage({ settings }: Manifest): Promise<string[]> {
  const sections = await Promise.all(settings.map(({ source }) => loadSettingsSection(source)));
  const { $schema: _editorHint, ...core } = settingsSchema.shape;
  const schemas = [...Object.entries(core), ...sections.map(({ key, schema }) => [key, schema] as const)];
  const rows = schemas
    .sort(([left], [right]) => left.localeCompare(right, 'en'))
    .flatMap(([key, schema]) => rowsOf(key, z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' })));
  return [
    '# Settings',
    'Every key of `settings.json`; a dot stands for nesting, and `NAME` for a name of your choice. [Configuration](../configuration.md) describes the file.',
    table(['Key', 'Type', 'Default', 'Meaning'], rows),
  ];
}

/** One row for each value, however deep it lies. */
function rowsOf(path: string, schema: Schema): string[][] {
  const named = asSchema(schema.additionalProperties);
  if (named?.properties) return rowsOf(`${path}.NAME`, named);
  if (schema.properties) {
    return Object.entries(schema.properties).flatMap(([key, field]) => rowsOf(`${path}.${key}`, asSchema(field) ?? {}));
  }
  const fallback = schema.default === undefined ? '' : code(JSON.stringify(schema.default));
  return [[code(path), typeOf(schema), fallback, (schema.description ?? '').replace(/\.$/, '')]];
}

function typeOf(schema: Schema): string {
  if (schema.enum) return schema.enum.map((value) => code(String(value))).join(', ');
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(' or ');
  if (schema.type === 'array') return `list of ${typeOf(asSchema(schema.items) ?? {})}`;
  return String(schema.type ?? 'any');
}

function asSchema(value: Schema['items']): Schema | undefined {
  return typeof value === 'object' && !Array.isArray(value) ? value : undefined;
}
