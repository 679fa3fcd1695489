import * as z from 'zod';
import { defineSettings } from '../../../sdk/settings.js';

const provider = z
  .strictObject({
    type: z.enum(['openai-compatible', 'openai', 'anthropic']).describe('The API that the provider speaks'),
    baseUrl: z
      .url({ protocol: /^https?$/, error: 'expected a URL such as http://127.0.0.1:11434/v1' })
      .optional()
      .describe("The API's address, usually ending in /v1. `openai` and `anthropic` default to their own"),
    apiKey: z.string().optional().describe('Usually `${secret:NAME}` or `${env:NAME}`. Local servers need none'),
    headers: z.record(z.string(), z.string()).optional().describe('Further headers for each request'),
  })
  .refine(({ type, baseUrl }) => type !== 'openai-compatible' || baseUrl !== undefined, {
    path: ['baseUrl'],
    error: 'an openai-compatible provider needs one, such as http://127.0.0.1:11434/v1',
  });

export type ProviderSettings = z.output<typeof provider>;

export default defineSettings(
  'providers',
  z.record(z.string(), provider).default({}).describe('Model providers, under names of your choice'),
);
