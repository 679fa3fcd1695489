import * as z from 'zod';
import { defineSettings } from '../../sdk/settings.js';

export default defineSettings(
  'fleet',
  z
    .strictObject({
      databaseUrl: z
        .string()
        .regex(/^postgres(ql)?:\/\//, 'expected a URL such as postgresql://user:password@host/gezel')
        .optional()
        .describe('The PostgreSQL database of the queue, usually as `${secret:NAME}`. Unset, agents run embedded'),
      leaseSeconds: z
        .number()
        .min(1)
        .default(30)
        .describe('How long the hub waits for a silent worker before another gets its run'),
    })
    .prefault({}),
);
