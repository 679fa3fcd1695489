import * as z from 'zod';
import { defineSettings } from '../../../sdk/authoring.js';

export default defineSettings(
  'boekwachter',
  z
    .strictObject({
      tokensPerDay: z.int().min(0).default(200_000).describe('What it may spend in a day (UTC), over all projects'),
      everySeconds: z.number().min(1).max(86_400).default(300).describe('How often a background round starts'),
      changedWithinHours: z.number().positive().default(24).describe('An older change is not reviewed'),
    })
    .prefault({}),
);
