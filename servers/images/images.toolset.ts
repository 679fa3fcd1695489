import { defineToolset } from '../../sdk/authoring.js';
import * as describing from './tools/describing.js';
import * as generating from './tools/generating.js';
import * as reading from './tools/reading.js';
import * as rendering from './tools/rendering.js';

export default defineToolset({
  id: 'images',
  summary: 'Draw charts and diagrams; view, describe and generate images',
  modules: [rendering, reading, describing, generating],
});
