import { defineToolset } from '../../sdk/authoring.js';
import * as editing from './tools/editing.js';
import * as organizing from './tools/organizing.js';
import * as patching from './tools/patching.js';
import * as writing from './tools/writing.js';

export default defineToolset({
  id: 'workspace-fs-write',
  summary: 'create, edit, move and delete workspace files',
  modules: [writing, editing, patching, organizing],
});
