/** Everything that a toolset is written against. */
export * from './context.js';
export * from './databases.js';
export * from './effects.js';
export * from './errors.js';
export * from './exec.js';
export * from './files.js';
export * from './inventory.js';
export * from './model.js';
export * from './net.js';
export * from './output.js';
export * from './projects.js';
export * from './schemas.js';
export * from './servers.js';
export * from './settings.js';
export * from './tool.js';
export * from './wording.js';
export * from './workers.js';
