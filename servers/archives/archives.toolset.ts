import { defineToolset } from '../../sdk/authoring.js';
import * as tools from './tools.js';

export default defineToolset({ id: 'archives', summary: 'list and extract zip and tar archives', modules: [tools] });
