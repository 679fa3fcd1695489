import { defineToolset } from '../../sdk/authoring.js';
import * as tools from './tools.js';

export default defineToolset({
  id: 'clipboard',
  summary: "copy to and paste from the user's clipboard",
  modules: [tools],
});
