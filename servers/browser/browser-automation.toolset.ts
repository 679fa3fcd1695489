import { defineToolset } from '../../sdk/authoring.js';
import * as browse from './tools/browse-web.js';
import * as pdf from './tools/create-pdf.js';
import * as scripts from './tools/run-playwright-script.js';
import * as review from './tools/visual-review.js';

export default defineToolset({
  id: 'browser-automation',
  summary: 'drive a headless browser, print PDFs and review how pages look',
  modules: [browse, scripts, pdf, review],
});
