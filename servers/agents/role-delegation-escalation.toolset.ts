import { defineToolset } from '../../sdk/authoring.js';
import { roleTools } from './role-tools.js';

export default defineToolset({
  id: 'role-delegation-escalation',
  summary: 'take work or a question up to the voorman or the meester',
  modules: [roleTools('up')],
});
