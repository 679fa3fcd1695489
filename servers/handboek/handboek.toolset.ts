import { defineToolset } from '../../sdk/authoring.js';
import * as tools from './tools.js';

export default defineToolset({ id: 'handboek', summary: "Gezel's own manual", modules: [tools] });
