import { defineToolset } from '../../sdk/authoring.js';
import * as tools from './tools.js';

export default defineToolset({
  id: 'image-intel',
  summary: "search, compare and summarize the workspace's images",
  modules: [tools],
});
