import * as z from 'zod';
import { ConfigFile } from './config-file.js';
import type { Home } from './home.js';
import { parseJsonc } from './jsonc.js';

const names = z.array(z.string()).optional();

/** Unknown top-level keys are kept, so that a file written for a newer release still loads. `gezel doctor` names them. */
export const settingsSchema = z.looseObject({
  $schema: z.string().optional(),
  roles: z.record(z.string(), z.strictObject({ add: names, remove: names })).default({}),
  tools: z.strictObject({ pin: names }).default({}),
  limits: z
    .strictObject({
      outputChars: z.int().min(2000).max(1_000_000).optional(),
      jobAfterMs: z.int().min(1).default(50_000),
      approvalMinutes: z.number().positive().default(60),
      sessionIdleMs: z
        .int()
        .min(1)
        .default(30 * 60_000),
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
