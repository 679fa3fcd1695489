import { defineToolset } from '../../sdk/authoring.js';
import * as attackSurface from './tools/attack-surface.js';
import * as dependencies from './tools/dependencies.js';
import * as findings from './tools/findings.js';
import * as scan from './tools/scan.js';
import * as trace from './tools/trace.js';

export default defineToolset({
  id: 'security-intel',
  summary: 'find vulnerabilities, secrets, routes and dependency advisories',
  modules: [scan, findings, attackSurface, dependencies, trace],
});
