import * as z from 'zod';
import { defineSettings } from '../../sdk/authoring.js';

export default defineSettings(
  'securityScan',
  z
    .strictObject({
      semgrepRules: z
        .string()
        .min(1)
        .default('p/default')
        .describe(
          "semgrep's rules: a name in its registry (p/… or r/…), a URL, or a file or folder, which needs no network",
        ),
      osvOffline: z
        .boolean()
        .default(false)
        .describe('osv-scanner uses the databases that it has downloaded before, and needs no network'),
    })
    .prefault({}),
);
