import { defineToolset } from '../../sdk/authoring.js';
import * as sessions from './session-tools.js';
import * as tools from './tools.js';

export default defineToolset({
  id: 'history',
  summary: 'search the record of who did what',
  modules: [tools, sessions],
});
