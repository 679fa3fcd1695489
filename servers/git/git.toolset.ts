import { defineToolset } from '../../sdk/authoring.js';
import * as checks from './tools/checks.js';
import * as posting from './tools/posting.js';
import * as pullRequestChanges from './tools/pull-request-changes.js';
import * as pullRequests from './tools/pull-requests.js';
import * as runGit from './tools/run-git.js';

export default defineToolset({
  id: 'git',
  summary: 'read git history, and work with GitHub pull requests and checks',
  modules: [runGit, pullRequests, pullRequestChanges, posting, checks],
});
