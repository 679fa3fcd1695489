import { defineToolset } from '../../sdk/authoring.js';
import * as tools from './tools.js';

export default defineToolset({ id: 'videos', summary: 'Generate short video clips with ComfyUI', modules: [tools] });
