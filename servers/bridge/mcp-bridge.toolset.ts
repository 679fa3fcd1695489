import { defineToolset } from '../../sdk/authoring.js';
import * as calling from './calling.js';
import * as listing from './listing.js';

export default defineToolset({
  id: 'mcp-bridge',
  summary: 'find and call tools that are not listed, and those of third-party servers',
  modules: [calling, listing],
});
