import * as z from 'zod';

/** From the workspace root, or absolute inside it. */
export const workspacePath = z.string().min(1).max(4096);

/** A folder argument, where leaving it out or empty means the root. */
export const folderPath = z.string().max(4096).default('.');

export const lineNumber = z.int().min(1);
