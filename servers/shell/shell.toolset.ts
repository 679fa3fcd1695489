import { defineToolset } from '../../sdk/authoring.js';
import * as background from './tools/background.js';
import * as folders from './tools/folders.js';
import * as python from './tools/python.js';
import * as running from './tools/running.js';

export default defineToolset({
  id: 'shell',
  summary: 'run shell commands, background jobs and Python',
  modules: [running, background, python, folders],
});
