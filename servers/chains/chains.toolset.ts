import { defineToolset } from '../../sdk/authoring.js';
import * as tools from './tools.js';

export default defineToolset({ id: 'chains', summary: 'save and replay sequences of tool calls', modules: [tools] });
