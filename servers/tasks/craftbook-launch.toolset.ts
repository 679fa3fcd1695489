import { defineToolset } from '../../sdk/authoring.js';

export default defineToolset({
  id: 'craftbook-launch',
  summary: 'Find a craftbook and start it',
  selects: ['invoke_craftbook'],
});
