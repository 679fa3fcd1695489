import * as z from 'zod';

const side = z.int().min(200).max(4096);

export const viewportArgument = z.strictObject({ width: side, height: side });
