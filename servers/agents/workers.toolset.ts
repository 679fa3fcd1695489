import { defineToolset } from '../../sdk/authoring.js';
import * as clis from './cli-tools.js';
import * as opinions from './opinion-tools.js';
import * as workers from './worker-tools.js';

export default defineToolset({
  id: 'workers',
  summary: 'run other agents in the background, and collect their answers',
  modules: [workers, opinions, clis],
});
