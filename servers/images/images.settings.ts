import * as z from 'zod';
import { defineSettings } from '../../sdk/authoring.js';
import { serverFields } from '../common/media/server-settings.js';

const generator = z.strictObject({
  type: z.enum(['openai', 'openai-compatible', 'automatic1111']).describe('The API behind generate_image'),
  ...serverFields,
  model: z.string().min(1).optional().describe("The default is `gpt-image-2` for `openai`, and else the server's own"),
});

export default defineSettings('images', z.strictObject({ generator: generator.optional() }).prefault({}));
