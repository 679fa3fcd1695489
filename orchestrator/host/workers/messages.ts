import type { ToolErrorCode } from '../../../sdk/errors.js';

export type ToWorker = { id: number } & ({ type: 'run'; method: string; input: unknown } | { type: 'cancel' });

export type FromWorker = { id: number } & (
  | { type: 'done'; result: unknown }
  | { type: 'failed'; message: string; code: ToolErrorCode }
  | { type: 'progress'; message: string; done?: number; total?: number }
);
