import { defineToolset } from '../../sdk/authoring.js';
import * as findElement from '../common/browser/find-element.js';
import * as dataExtract from './tools/data-extract.js';
import * as firecrawl from './tools/firecrawl.js';
import * as requests from './tools/requests.js';
import * as searches from './tools/searches.js';
import * as webFetch from './tools/web-fetch.js';
import * as webFetchAi from './tools/web-fetch-ai.js';

export default defineToolset({
  id: 'web',
  summary: 'fetch pages, make HTTP requests and search the web',
  modules: [webFetch, webFetchAi, requests, searches, firecrawl, dataExtract, findElement],
});
