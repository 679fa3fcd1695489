import * as z from 'zod';

export const symbolName = z.string().trim().min(1).max(300);
