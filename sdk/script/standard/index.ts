/** Every export is a standard script of that name. The build bundles them into one module and notes its hash. */
export * from './corpus-batches.js';
export * from './document-gates.js';
export * from './file-gates.js';
export * from './page-gates.js';
export * from './review-gate.js';
export * from './store-records.js';
export * from './task-gates.js';
