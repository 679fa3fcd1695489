export { browse } from './worker/browsing.js';
export { capture, check, print } from './worker/one-page.js';
export { review } from './worker/review.js';
