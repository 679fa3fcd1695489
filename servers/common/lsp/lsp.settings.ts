import * as z from 'zod';
import { defineSettings } from '../../../sdk/authoring.js';

const json = z.record(z.string(), z.unknown());

const server = z.strictObject({
  command: z.string().min(1).optional().describe('A name on the PATH, or a path. It must speak LSP on stdio'),
  args: z.array(z.string()).optional(),
  extensions: z.array(z.string().regex(/^\.?\w[\w+-]*$/, 'must be a file extension, such as .py')).optional(),
  languageId: z.string().optional().describe("LSP's name for the language, where the extension does not tell it"),
  env: z.record(z.string(), z.string()).optional(),
  initializationOptions: json.optional(),
  settings: json.optional().describe('What the server gets when it asks for its configuration'),
  trusted: z.boolean().optional().describe('Start it without asking, unless its program is inside the workspace'),
  enabled: z.boolean().optional(),
});

export type ServerSettings = z.output<typeof server>;

export default defineSettings(
  'lsp',
  z
    .strictObject({
      servers: z
        .record(z.string(), server)
        .default({})
        .describe('By name. An entry changes the known server of that name, or adds one'),
      idleSeconds: z.number().positive().max(86_400).default(300).describe('A server unused for this long is stopped'),
      timeoutSeconds: z.number().positive().max(600).default(60).describe('How long a server gets for one answer'),
    })
    .prefault({}),
);
