import { defineToolset } from '../../sdk/authoring.js';

export default defineToolset({
  id: 'tasks-readonly',
  summary: 'See tasks, their notes and the craftbooks',
  selects: ['list_tasks', 'get_task', 'read_task_notes'],
});
