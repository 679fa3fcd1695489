import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exposedName, mayHavePrefix, namePrefix } from '../../registry/upstream-names.js';
import { portableSchema } from '../../registry/upstream-schemas.js';
import { holds } from '../support/property.js';

const anyName = fc.string({ minLength: 1, maxLength: 60, unit: fc.constantFrom(...'ab_-.: /é') });

test('exposed names are short, portable and distinct, and lead back to their server', () => {
  holds(
    fc.property(anyName, fc.uniqueArray(anyName), (server, tools) => {
      const prefix = namePrefix(server);
      const taken = new Set();
      for (const tool of tools) taken.add(exposedName(server, prefix, tool, (name) => taken.has(name)));
      expect(taken.size).toBe(tools.length);
      expect([...taken].filter((name) => !/^[\w-]{1,40}$/.test(name) || !mayHavePrefix(name, prefix))).toEqual([]);
    }),
  );
});

test('any value becomes a schema with a plain object at its root', () => {
  const key = fc.constantFrom('type', 'properties', 'items', 'anyOf', 'allOf', 'oneOf', 'required', '$ref', 'a');
  const values = [fc.constantFrom('array', 'object', '#/properties', '#/', null, 1, true)];
  holds(
    fc.property(fc.anything({ key, values, maxDepth: 5 }), (given) => {
      const schema = portableSchema(given);
      expect(schema).toMatchObject({ type: 'object', properties: {} });
      expect(['anyOf', 'allOf', 'oneOf', '$ref'].filter((keyword) => keyword in schema)).toEqual([]);
      for (const property of Object.values(schema.properties))
        if (property.type === 'array') expect(property.items).toBeTypeOf('object');
    }),
  );
});
