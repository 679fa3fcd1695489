import * as z from 'zod';
import { ConfigFile } from './config-file.js';
import type { Home } from './home.js';
import { parseJsonc } from './jsonc.js';

const names = z.array(z.string()).optional();

/** Unknown top-level keys are kept, so that a file written for a newer release still loads. `gezel doctor` names them. */
export const settingsSchema = z.looseObject({
  $schema: z.string().optional(),
  roles: z
    .record(
      z.string(),
      z.strictObject({
        add: names.describe('Toolsets that this role holds besides its own'),
        remove: names.describe('Toolsets that this role loses'),
      }),
    )
    .default({}),
  tools: z
    .strictObject({
      pin: names.describe('Tools that are listed together with the core list'),
      'gezels-as-roles': z
        .boolean()
        .default(true)
        .describe('Roles reach each other through `delegate_` and `consult_` tools; if false, through `ask_gezel`'),
    })
    .prefault({}),
  limits: z
    .strictObject({
      outputChars: z
        .int()
        .min(2000)
        .max(1_000_000)
        .optional()
        .describe('Where a result is cut and saved as an artifact. Default: 32,000, or less to suit the client'),
      jobAfterMs: z.int().min(1).default(50_000).describe('When a call that is still running becomes a job'),
      approvalMinutes: z.number().positive().default(60).describe('How long an approval can be answered and used'),
      requestsPerMinute: z
        .int()
        .min(1)
        .default(600)
        .describe('For each token of a gateway that listens beyond loopback'),
      messagesPerMinute: z
        .int()
        .min(1)
        .default(5)
        .describe('How many messages may go out on one channel, such as Telegram, in any minute'),
      sessionIdleMs: z
        .int()
        .min(1)
        .default(30 * 60_000)
        .describe('When an idle HTTP session of a client from before MCP 2026-07-28 ends'),
    })
    .prefault({}),
});

export type Settings = z.output<typeof settingsSchema>;

export function openSettings(home: Home): ConfigFile<Settings> {
  const path = home.file('settings.json');
  return new ConfigFile(path, (text) => parseJsonc(text, settingsSchema, path));
}

/** For listing tools, which has to work while the file is broken. Calls are refused meanwhile. */
export function settingsOrDefaults(settings: ConfigFile<Settings>): Settings {
  try {
    return settings.current();
  } catch {
    return settingsSchema.parse({});
  }
}

/** The value at a dotted path such as `models.vision`. */
export function settingAt(settings: Settings, path: string): unknown {
  return path.split('.').reduce<unknown>((parent, key) => Object(parent)[key], settings);
}
