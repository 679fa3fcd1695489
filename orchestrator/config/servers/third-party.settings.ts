import * as z from 'zod';
import { defineSettings } from '../../../sdk/settings.js';

export default defineSettings(
  'thirdParty',
  z
    .boolean()
    .optional()
    .describe('Whether servers from mcp.json files may start. Unset, only the free level lets them.'),
);
