import * as z from 'zod';
import { defineSettings } from '../../sdk/settings.js';

export default defineSettings(
  'telemetry',
  z
    .strictObject({
      endpoint: z
        .url({ protocol: /^https?$/ })
        .optional()
        .describe("An OTLP/HTTP collector's base URL. A span for each call goes to its `/v1/traces`."),
      protocol: z.enum(['http/protobuf', 'http/json']).optional().describe('The encoding. Default: `http/protobuf`.'),
      headers: z.record(z.string(), z.string()).optional().describe('Sent with each export, such as a key.'),
    })
    .prefault({}),
);
