import { defineToolset } from '../../sdk/authoring.js';
import * as colleagues from './colleague-tools.js';
import * as user from './user-tools.js';

export default defineToolset({
  id: 'interaction',
  summary: 'ask the user or a colleague, instead of guessing',
  modules: [user, colleagues],
});
