import * as z from 'zod';
import { parseHostPattern } from '../../../policy/addresses.js';
import { defineSettings } from '../../../sdk/settings.js';

const hostPattern = z
  .string()
  .refine((text) => parseHostPattern(text) !== undefined, 'write a host, host:port, or a range such as 10.0.0.0/8');

export default defineSettings(
  'network',
  z
    .strictObject({
      allowPrivate: z
        .array(hostPattern)
        .default([])
        .describe('The only private addresses that tools may fetch: host, host:port or a range such as 10.0.0.0/8.'),
      proxy: z.string().optional().describe('A proxy URL, in place of HTTPS_PROXY and HTTP_PROXY. Empty for none.'),
      noProxy: z.string().optional().describe('Hosts that are reached without the proxy, in place of NO_PROXY.'),
    })
    .prefault({}),
);
