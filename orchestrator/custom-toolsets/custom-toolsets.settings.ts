import * as z from 'zod';
import { defineSettings } from '../../sdk/settings.js';

export default defineSettings(
  'customToolsets',
  z
    .array(z.string().min(1))
    .default([])
    .describe('Paths of modules that each export a toolset. They load at start-up and run with your authority.'),
);
