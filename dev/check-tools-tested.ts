// Takes the file that the suites wrote under GEZEL_TESTED_TOOLS, and names each tool that no test saw succeed.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Installation } from '../orchestrator/config/installation.js';
import { root } from './root.js';

const tested = new Set(readFileSync(process.argv[2] ?? '', 'utf8').split('\n'));
const { tools } = new Installation(join(root, 'dist')).readManifest();
const untested = tools.filter(({ name, aliases }) => ![name, ...aliases].some((spelling) => tested.has(spelling)));

if (untested.length > 0) {
  console.error(`No test asserts a successful result of: ${untested.map(({ name }) => name).join(', ')}.`);
  process.exitCode = 1;
} else {
  console.log(`Each of the ${tools.length} tools has a test that asserts its success.`);
}
