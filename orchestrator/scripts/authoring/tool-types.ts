import type { ToolEntry } from '../../../registry/manifest.js';

const maxDepth = 8;

/** A declaration file that gives `gezel.mcp.call` each tool's arguments. */
export function toolDeclarations(
  tools: readonly Pick<ToolEntry, 'name' | 'description' | 'inputSchema'>[],
  sdk: string,
): string {
  const members = tools.map(
    ({ name, description, inputSchema }) =>
      `    ${comment(description)}${JSON.stringify(name)}: ${typeOf(inputSchema, 0)};`,
  );
  return [
    `import '${sdk}';`,
    '',
    `declare module '${sdk}' {`,
    '  interface ToolArguments {',
    ...members,
    '  }',
    '}',
    '',
  ].join('\n');
}

/** What it does not know of JSON Schema becomes `unknown`. */
function typeOf(schema: unknown, depth: number): string {
  const {
    type,
    items,
    properties,
    required,
    additionalProperties,
    enum: choices,
    anyOf,
    oneOf,
    const: only,
  } = Object(schema);
  const inner = (part: unknown): string => typeOf(part, depth + 1);
  if (depth > maxDepth) return 'unknown';
  if (only !== undefined) return JSON.stringify(only);
  if (Array.isArray(choices)) return choices.map((choice) => JSON.stringify(choice)).join(' | ');
  if (Array.isArray(anyOf ?? oneOf)) return (anyOf ?? oneOf).map(inner).join(' | ');
  if (Array.isArray(type)) return type.map((each) => inner({ ...Object(schema), type: each })).join(' | ');
  if (type === 'array') return `ReadonlyArray<${inner(items)}>`;
  if (type === 'integer') return 'number';
  if (type !== 'object') return ['string', 'number', 'boolean', 'null'].includes(type) ? type : 'unknown';

  const fields = Object.entries(properties ?? {}).map(
    ([name, field]) =>
      `${comment(Object(field).description)}${JSON.stringify(name)}${required?.includes(name) ? '' : '?'}: ${inner(field)}`,
  );
  return fields.length > 0 ? `{ ${fields.join('; ')} }` : `Record<string, ${inner(additionalProperties)}>`;
}

function comment(text: unknown): string {
  return typeof text === 'string' ? `/** ${text.replaceAll('*/', '*\\/').replace(/\s+/g, ' ')} */ ` : '';
}
