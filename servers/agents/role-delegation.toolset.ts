import { defineToolset } from '../../sdk/authoring.js';
import { roleTools } from './role-tools.js';

export default defineToolset({
  id: 'role-delegation',
  summary: 'hand work or a question to a specialist, by role',
  modules: [roleTools('down')],
});
