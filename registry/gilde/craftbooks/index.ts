/** Every export is a bundled craftbook. */
export * from './plan.js';
