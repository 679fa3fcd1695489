import * as z from 'zod';
import { defineSettings } from '../../sdk/authoring.js';

export default defineSettings(
  'shell',
  z
    .strictObject({
      python: z
        .string()
        .min(1)
        .optional()
        .describe('The Python for run_code, as a name or an absolute path outside the workspace. Default: python3'),
      dockerImage: z
        .string()
        .regex(/^\w\S*$/)
        .default('python:3.13-slim')
        .describe('The image for run_code where the system has no sandbox of its own. It is never pulled'),
    })
    .prefault({}),
);
