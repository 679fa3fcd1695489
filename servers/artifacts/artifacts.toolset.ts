import { defineToolset } from '../../sdk/authoring.js';
import * as tools from './tools.js';

export default defineToolset({
  id: 'artifacts',
  summary: "the project's reports, scratch files and saved long outputs",
  modules: [tools],
});
