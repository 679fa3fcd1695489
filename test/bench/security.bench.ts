import assert from 'node:assert';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isMinified } from '../../servers/common/grammars/languages.js';
import { dialectOf } from '../../servers/common/security/analyze.js';
import { judgeTwins, twinFiles, twins } from '../servers/security/twins.js';
import { entry, scratchEnv, startServer, timed } from './harness.js';

const installed = (path) => fileURLToPath(new URL(`../../node_modules/${path}`, import.meta.url));

/** Other people's code that serves requests. GEZEL_BENCH_PROJECTS names other folders, as PATH does. */
function realProjects() {
  const named = process.env.GEZEL_BENCH_PROJECTS?.split(delimiter);
  if (named) return named.map((folder) => [basename(folder), folder]);
  return [
    ['the MCP SDK, with its Express servers', installed('@modelcontextprotocol/sdk/dist/esm')],
    ['Hono', installed('hono/dist/cjs')],
    ['Django', '/usr/lib/python3/dist-packages/django'],
  ];
}

/**
 * Alarms that are right, model-labelled from the code: these two examples write a cookie's name field, a form field and
 * a query parameter into HTML unescaped. Every other high or critical finding counts as false.
 */
const realFlaw = /^examples\/(client|server)\/elicitationUrlExample\.js:\d+ high xss /;

async function findingsIn(workspace, scratch, queries) {
  const server = await startServer([entry, 'serve'], { cwd: workspace, env: scratchEnv(scratch) });
  try {
    const replies = [];
    for (const query of queries) replies.push(await server.call('scan_findings', { ...query, maxResults: 1000 }));
    assert.doesNotMatch(replies.join(), /still being built|Continue with cursor/);
    return replies.join('\n');
  } finally {
    await server.stop();
  }
}

/** Of the files that the rules read. */
function linesIn(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true });
  return files
    .filter((file) => file.isFile() && dialectOf(file.name) && !/\.d\.[cm]?ts$/.test(file.name))
    .map((file) => readFileSync(join(file.parentPath, file.name), 'utf8'))
    .filter((text) => !isMinified(text))
    .reduce((sum, text) => sum + text.split('\n').length, 0);
}

async function twinRows(scratch) {
  const workspace = join(scratch, 'twins');
  for (const [path, text] of Object.entries(twinFiles)) {
    mkdirSync(dirname(join(workspace, path)), { recursive: true });
    writeFileSync(join(workspace, path), text);
  }
  const { missed, alarmed } = judgeTwins(await findingsIn(workspace, scratch, [{}]));
  return [
    { name: `flaws missed, of ${twins.length}`, unit: 'flaws', ours: missed.length, atMost: 0 },
    { name: `safe twins with an alarm, of ${twins.length}`, unit: 'twins', ours: alarmed.length, atMost: 0 },
  ];
}

async function alarmRows(scratch, [name, source], index) {
  if (!existsSync(source)) {
    console.log(`${name} is not measured, since ${source} is missing.`);
    return [];
  }
  const workspace = join(scratch, `project-${index}`);
  cpSync(source, workspace, {
    recursive: true,
    filter: (path) => !/^(node_modules|locale|__pycache__)$/.test(basename(path)),
  });
  const lines = linesIn(workspace);
  let reply = '';
  const elapsed = await timed(async () => {
    reply = await findingsIn(workspace, scratch, [{ severity: 'critical' }, { severity: 'high' }]);
  });
  const alarms = reply.split('\n').filter((line) => /^\S+ (critical|high) /.test(line));
  const falseAlarms = alarms.filter((line) => !realFlaw.test(line)).length;
  return [
    {
      name: `${name}: ${falseAlarms} of ${alarms.length} high alarms false, in ${lines} lines`,
      unit: 'per 10,000',
      ours: (falseAlarms * 10_000) / lines,
      atMost: 1,
    },
    { name: `${name}: first scan`, unit: 's', ours: elapsed / 1000 },
  ];
}

export default async function measure(scratch) {
  const home = scratchEnv(scratch).GEZEL_HOME;
  mkdirSync(home);
  writeFileSync(join(home, 'settings.json'), '{"index": {"waitSeconds": 100}}');
  const rows = await twinRows(scratch);
  for (const [index, project] of realProjects().entries()) rows.push(...(await alarmRows(scratch, project, index)));
  return rows;
}
