import * as z from 'zod';
import { defineSettings } from '../../sdk/settings.js';

export default defineSettings(
  'scripts',
  z
    .strictObject({
      engine: z
        .enum(['auto', 'quickjs'])
        .default('auto')
        .describe("What runs SDK scripts. `auto` is Node behind the operating system's wall, and QuickJS without one."),
      memoryMegabytes: z.int().min(32).max(2000).default(1024).describe("The most that a script's heap may hold."),
      stageWrites: z
        .boolean()
        .default(true)
        .describe(
          'Where the system can, hold back what a plain Node script writes, so that rules and undo apply to it.',
        ),
    })
    .prefault({}),
);
