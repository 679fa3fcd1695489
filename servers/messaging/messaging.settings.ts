import * as z from 'zod';
import { defineSettings } from '../../sdk/authoring.js';
import { baseUrlSetting } from '../common/services/service.js';

export default defineSettings(
  'messaging',
  z
    .strictObject({
      telegram: z
        .strictObject({ baseUrl: baseUrlSetting('Of the Bot API. The default is `https://api.telegram.org`') })
        .prefault({}),
      whatsapp: z
        .strictObject({
          baseUrl: z
            .url({ protocol: /^wss?$/, error: 'expected a URL that starts with wss://' })
            .default('wss://web.whatsapp.com/ws/chat')
            .describe("WhatsApp Web's socket"),
          version: z
            .string()
            .regex(/^\d+\.\d+\.\d+$/, 'expected three numbers with dots between them')
            .optional()
            .describe('The version of WhatsApp Web to connect as, once that of baileys is refused as too old'),
        })
        .prefault({}),
      twitter: z.strictObject({ baseUrl: baseUrlSetting('The default is `https://api.x.com`') }).prefault({}),
    })
    .prefault({}),
);
