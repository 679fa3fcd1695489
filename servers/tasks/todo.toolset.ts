import { defineToolset } from '../../sdk/authoring.js';
import * as checklist from './todo/checklist.js';
import * as reminders from './todo/reminders.js';
import * as todos from './todo/todos.js';

export default defineToolset({
  id: 'todo',
  summary: 'plain to-dos, a checklist for the work in hand, and reminders',
  modules: [todos, checklist, reminders],
  selects: ['list_tasks', 'get_task'],
});
