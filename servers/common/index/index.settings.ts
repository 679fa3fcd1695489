import * as z from 'zod';
import { defineSettings } from '../../../sdk/authoring.js';

export default defineSettings(
  'index',
  z
    .strictObject({
      waitSeconds: z
        .number()
        .min(0)
        .max(100)
        .default(25)
        .describe('How long a query waits for the index to be built before it answers from what is there'),
    })
    .prefault({}),
);
