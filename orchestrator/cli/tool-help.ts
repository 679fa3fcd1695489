import type { JsonSchema, ToolEntry } from '../../registry/manifest.js';

/** For `gezel tools TOOL` and the generated reference. An optional argument's name ends in `?`. */
export function argumentRows({ inputSchema }: ToolEntry): [name: string, type: string, notes: string][] {
  return Object.entries(inputSchema.properties ?? {}).map(([name, schema]) => {
    const preset = schema.default === undefined ? undefined : `Default: ${JSON.stringify(schema.default)}`;
    return [
      fieldName(name, inputSchema),
      describeType(schema),
      [schema.description, preset].filter(Boolean).join('. '),
    ];
  });
}

function fieldName(name: string, parent: JsonSchema): string {
  return parent.required?.includes(name) ? name : `${name}?`;
}

function describeType(schema: JsonSchema): string {
  if (schema.anyOf) return schema.anyOf.map(describeType).join(' or ');
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(' or ');
  if (schema.items) return `list of ${describeType(schema.items)}`;
  if (schema.properties)
    return `{${Object.keys(schema.properties)
      .map((name) => fieldName(name, schema))
      .join(', ')}}`;
  const { type = 'any', minimum, maximum } = schema;
  if (minimum === undefined) return maximum === undefined ? String(type) : `${type} up to ${maximum}`;
  return maximum === undefined ? `${type} from ${minimum}` : `${type} ${minimum} to ${maximum}`;
}
