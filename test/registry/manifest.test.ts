import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { settingsSchema } from '../../orchestrator/config/settings.js';
import { Catalog } from '../../orchestrator/pipeline/catalog.js';
import { describeToolsets } from '../../registry/describe-tools.js';
import { roleIdOf } from '../../registry/roles.js';
import { defineTool, read } from '../../sdk/authoring.js';
import { repository } from '../support/scratch.js';

const manifest = JSON.parse(readFileSync(join(repository, 'dist/manifest.json'), 'utf8'));

function* schemasIn(schema) {
  yield schema;
  for (const child of [...Object.values(schema.properties ?? {}), ...(schema.anyOf ?? []), schema.items ?? []].flat())
    yield* schemasIn(child);
}

test.each(manifest.toolsets.map(({ id }) => id))('the schemas of %s are as released', async (id) => {
  const tools = manifest.tools
    .filter(({ toolset }) => toolset === id)
    .map(({ description: _wording, ...contract }) => contract);
  await expect(`${JSON.stringify(tools, null, 1)}\n`).toMatchFileSnapshot(`snapshots/${id}.json`);
});

test('every name and schema is one that all clients accept', () => {
  for (const { name, inputSchema } of manifest.tools) {
    expect(name).toMatch(/^[a-z][a-z0-9_]{0,39}$/);
    expect(inputSchema.type).toBe('object');
    expect(inputSchema.anyOf).toBeUndefined();
    expect(JSON.stringify(inputSchema)).not.toMatch(/"(\$ref|\$schema|\$defs|oneOf|allOf|prefixItems)"/);
    for (const schema of schemasIn(inputSchema)) if (schema.type === 'array') expect(schema.items).toBeDefined();
  }
});

const sample = defineTool({
  name: 'sample',
  description: '',
  input: z.object({ method: z.enum(['GET', 'POST']).default('GET'), file: z.string().optional() }),
  needs: [{ kind: 'setting', anyOf: ['models.vision'], fix: 'Set it in settings.json.' }],
  effects: ({ method, file }) => [{ kind: method === 'GET' ? 'network' : 'send' }, ...(file ? [read(file)] : [])],
  run: async () => '',
});

test('kinds of effect and annotations follow from the declaration', () => {
  const [tool] = describeToolsets([{ id: 's', summary: '', tools: [sample] }]).tools;
  expect(tool).toMatchObject({
    effects: ['read', 'network', 'send'],
    annotations: { readOnlyHint: false, openWorldHint: true },
  });
});

test('a tool that lacks something names what to set', () => {
  const catalog = new Catalog(describeToolsets([{ id: 's', summary: '', tools: [sample] }]), undefined, {});
  const resolve = (settings) => catalog.resolve('sample', { role: 'default' }, settingsSchema.parse(settings));
  expect(() => resolve({})).toThrow('it needs the setting models.vision. Set it in settings.json.');
  expect(resolve({ models: { vision: 'local/llava' } }).name).toBe('sample');
});

test.each([
  ['Senior Web Developer', 'web-developer'],
  ['data analyst', 'researcher'],
  ['DevOps', 'developer'],
  ['image-generator', 'image-generator'],
  ['chef', 'other'],
])('the role %s is %s', (text, id) => {
  expect(roleIdOf(text)).toBe(id);
});
