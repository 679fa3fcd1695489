import * as z from 'zod';
import { defineSettings } from '../../sdk/authoring.js';

const host = z.strictObject({
  apiUrl: z
    .url({ protocol: /^https?$/, error: 'expected a URL such as https://git.example.com/api/v3' })
    .optional()
    .describe('The default is `https://api.HOST` for github.com and `*.ghe.com`, and else `https://HOST/api/v3`'),
  token: z
    .string()
    .optional()
    .describe(
      'Usually `${secret:NAME}`. The default is the secret or variable GITHUB_TOKEN or GH_TOKEN for github.com, and GH_ENTERPRISE_TOKEN elsewhere',
    ),
});

export default defineSettings(
  'github',
  z
    .strictObject({
      hosts: z
        .record(z.string(), host)
        .default({})
        .describe("GitHub servers, by the host name in a remote's address. github.com needs no entry"),
    })
    .prefault({}),
);
