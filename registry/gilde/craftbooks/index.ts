/** Every export is a bundled craftbook. */
export * from './coding.js';
export * from './plan.js';
export * from './reviews.js';
export * from './writing.js';
