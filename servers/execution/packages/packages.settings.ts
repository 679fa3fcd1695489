import * as z from 'zod';
import { defineSettings } from '../../../sdk/authoring.js';

export default defineSettings(
  'packages',
  z
    .strictObject({
      registry: z
        .url({ protocol: /^https?$/ })
        .optional()
        .describe("The registry that npm_install uses. Default: the one in the user's npm configuration"),
    })
    .prefault({}),
);
