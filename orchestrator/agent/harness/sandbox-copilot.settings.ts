import * as z from 'zod';
import { defineSettings } from '../../../sdk/settings.js';

export default defineSettings(
  'sandboxCopilot',
  z
    .boolean()
    .default(true)
    .describe("False gives Copilot CLI its own tools back when it runs a gezel. Gezel's policy and undo miss those"),
);
