import { defineToolset } from '../../sdk/authoring.js';
import * as lsp from './lsp/tool.js';
import { boekwachterRound } from './review/chore.js';
import * as boekwachter from './tools/boekwachter.js';
import * as mapping from './tools/mapping.js';
import * as navigating from './tools/navigating.js';
import * as referencing from './tools/referencing.js';
import * as reviewing from './tools/reviewing.js';
import * as searching from './tools/searching.js';

export default defineToolset({
  id: 'code-intel',
  summary: 'outline, find, read and review code by its symbols',
  modules: [navigating, referencing, mapping, searching, lsp, reviewing, boekwachter],
  chores: [boekwachterRound],
});
