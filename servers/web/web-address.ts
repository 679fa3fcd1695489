import * as z from 'zod';

/** `httpEffect` checks its form, with a better message than a schema's. */
export const webAddress = z.string().min(1).max(8192);
