import { defineToolset } from '../../sdk/authoring.js';
import * as jobs from './jobs.js';

export default defineToolset({ id: 'jobs', summary: 'follow or cancel long calls and approvals', modules: [jobs] });
