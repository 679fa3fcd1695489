import { defineToolset } from '../../sdk/authoring.js';
import * as reading from './tools/reading.js';
import * as searching from './tools/searching.js';

export default defineToolset({
  id: 'doc-intel',
  summary: 'search and read Word, PDF, PowerPoint, Excel and mail files',
  modules: [reading, searching],
});
