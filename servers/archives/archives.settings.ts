import * as z from 'zod';
import { defineSettings } from '../../sdk/settings.js';

export default defineSettings(
  'archives',
  z
    .strictObject({
      maxMegabytes: z.int().min(1).default(1024).describe('How much one extraction may write, in MiB.'),
      maxEntries: z.int().min(1).default(20_000).describe('How many files, folders and links one extraction may make.'),
    })
    .prefault({}),
);
