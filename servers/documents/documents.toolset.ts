import { defineToolset } from '../../sdk/authoring.js';
import * as tools from './tools.js';

export default defineToolset({
  id: 'documents',
  summary: 'the library of documents that all projects share',
  modules: [tools],
});
