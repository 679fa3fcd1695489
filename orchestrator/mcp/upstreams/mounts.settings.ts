import * as z from 'zod';
import { defineSettings } from '../../../sdk/settings.js';

export default defineSettings(
  'mounts',
  z
    .record(
      z.string(),
      z.strictObject({
        url: z.url({ protocol: /^https?$/ }).describe('Where another Gezel serves the toolset.'),
        token: z.string().min(1).optional().describe('Its bearer token, best given as a reference to a secret.'),
        certificate: z.string().min(1).optional().describe('The path of its certificate, if that is self-signed.'),
      }),
    )
    .default({})
    .describe('Built-in toolsets, by id, that run in another process or on another machine.'),
);
