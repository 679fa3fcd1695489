import { defineToolset } from '../../sdk/authoring.js';
import * as packages from './packages/tools.js';

export default defineToolset({
  id: 'code-execution',
  summary: 'run sandboxed scripts, install npm packages, run package scripts',
  modules: [packages],
});
