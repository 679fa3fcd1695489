import { defineToolset } from '../../sdk/authoring.js';
import * as fetching from './tools/fetching.js';
import * as gezels from './tools/gezels.js';
import * as messaging from './tools/messaging.js';
import * as projectTypes from './tools/project-types.js';
import * as projects from './tools/projects.js';
import * as rosters from './tools/rosters.js';
import * as sharing from './tools/sharing.js';
import * as suggestions from './tools/suggestions.js';

export default defineToolset({
  id: 'team-management',
  summary: 'recruit and message gezels, start projects, clone repositories',
  modules: [gezels, messaging, projects, fetching, projectTypes, sharing, rosters, suggestions],
});
