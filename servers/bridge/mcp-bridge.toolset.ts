import { defineToolset } from '../../sdk/authoring.js';
import * as calling from './calling.js';

export default defineToolset({
  id: 'mcp-bridge',
  summary: 'find and call tools that are not listed',
  modules: [calling],
});
