import { defineToolset } from '../../sdk/authoring.js';
import * as inspecting from './tools/inspecting.js';
import * as issues from './tools/issues.js';
import * as reading from './tools/reading.js';
import * as searching from './tools/searching.js';

export default defineToolset({
  id: 'workspace-fs-read',
  summary: 'read, list, search and compare workspace files',
  modules: [reading, searching, inspecting, issues],
});
