import { defineToolset } from '../../sdk/authoring.js';
import * as git from './tools/git.js';

export default defineToolset({ id: 'git-write', summary: 'branch, stage, commit and push', modules: [git] });
