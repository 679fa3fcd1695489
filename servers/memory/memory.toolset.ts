import { defineToolset } from '../../sdk/authoring.js';
import * as learning from './learning-tools.js';
import * as notes from './note-tools.js';

export default defineToolset({
  id: 'memory',
  summary: 'notes, outcomes and lessons that last between sessions',
  modules: [notes, learning],
});
