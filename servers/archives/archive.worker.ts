export { stageExtraction, surveyExtraction } from './worker/extraction.js';
export { list } from './worker/listing.js';
