import { defineToolset } from '../../sdk/authoring.js';
import * as tools from './tools.js';

export default defineToolset({ id: 'audio', summary: 'Speech to text, and text to speech', modules: [tools] });
