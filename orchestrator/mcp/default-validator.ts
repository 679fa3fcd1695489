import type { JsonSchemaType, JsonSchemaValidator, jsonSchemaValidator } from '@modelcontextprotocol/server';

/**
 * The build puts this module in place of the SDK's platform shim, which loads Ajv at start-up. The SDK needs a
 * validator only in `elicitInput` and `fromJsonSchema`; we use neither, and check answers with zod.
 */
export class DefaultJsonSchemaValidator implements jsonSchemaValidator {
  getValidator<Value>(_schema: JsonSchemaType): JsonSchemaValidator<Value> {
    throw new Error(
      'The bundle has no JSON Schema validator. Send the request with mcpReq.send and check the answer with zod.',
    );
  }
}

export const { process } = globalThis;
