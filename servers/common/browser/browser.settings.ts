import * as z from 'zod';
import { defineSettings } from '../../../sdk/settings.js';

export default defineSettings(
  'browser',
  z
    .strictObject({
      executable: z
        .string()
        .min(1)
        .optional()
        .describe('The absolute path of Chrome, Chromium or Edge, where it is not in a usual place.'),
      sandbox: z
        .boolean()
        .default(true)
        .describe("Chromium's own sandbox. It cannot run as root, and is then off whatever this says."),
      idleSeconds: z.int().min(1).max(3600).default(300).describe('How long the browser stays after its last call.'),
    })
    .prefault({}),
);
