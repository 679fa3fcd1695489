import { defineToolset } from '../../sdk/authoring.js';
import * as tools from './tools.js';

export default defineToolset({
  id: 'skills',
  summary: 'playbooks for kinds of work, from SKILL.md files',
  modules: [tools],
});
