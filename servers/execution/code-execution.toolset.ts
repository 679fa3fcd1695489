import { defineToolset } from '../../sdk/authoring.js';
import * as nodePrograms from './node-programs.js';
import * as packages from './packages/tools.js';
import * as sdkScripts from './sdk-scripts.js';

export default defineToolset({
  id: 'code-execution',
  summary: 'run sandboxed scripts, install npm packages, run package scripts',
  modules: [nodePrograms, sdkScripts, packages],
});
