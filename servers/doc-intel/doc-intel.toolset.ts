import { defineToolset } from '../../sdk/authoring.js';
import * as reading from './reading.js';

export default defineToolset({
  id: 'doc-intel',
  summary: 'search and read Word, PDF, PowerPoint, Excel and mail files',
  modules: [reading],
});
