import { defineToolset } from '../../sdk/authoring.js';
import * as tools from './tools.js';

export default defineToolset({
  id: 'checkpoints',
  summary: 'mark a point before a risky step, and go back to it',
  modules: [tools],
});
