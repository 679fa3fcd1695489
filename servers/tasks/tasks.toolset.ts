import { defineToolset } from '../../sdk/authoring.js';
import { scheduleTick } from '../common/tasks/schedule.js';
import * as editing from './tools/editing.js';
import * as notes from './tools/notes.js';
import * as progress from './tools/progress.js';
import * as reading from './tools/reading.js';
import * as starting from './tools/starting.js';

export default defineToolset({
  id: 'tasks',
  summary: 'Tasks whose steps advance only when their gates pass',
  modules: [reading, starting, progress, editing, notes],
  chores: [scheduleTick],
});
