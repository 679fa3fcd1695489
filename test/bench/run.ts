// npm run bench [NAME…] runs every NAME.bench.ts in this folder, or those named.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, realpathSync, rmSync, statSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { formatTable } from '../../orchestrator/cli/table.js';

const folder = fileURLToPath(new URL('.', import.meta.url));

function installPeers() {
  const changedAt = (path) => statSync(join(folder, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changedAt('node_modules/.package-lock.json') > changedAt('package-lock.json')) return;
  if (spawnSync('npm ci', { cwd: folder, shell: true, stdio: 'inherit' }).status !== 0) process.exit(1);
}

/** Some peers call home or listen on every interface, so where it is possible the run gets a network of its own. */
function isolate() {
  const attempts = [['-n'], ['-rn']].map((flags) => [...flags, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh']);
  const wrapper = attempts.find((args) => spawnSync('unshare', [...args, 'true']).status === 0);
  if (!wrapper) return console.log('No network namespace is available here; the peers run with the network open.');
  const command = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const env = { ...process.env, GEZEL_BENCH_ISOLATED: '1' };
  process.exit(spawnSync('unshare', [...wrapper, ...command], { env, stdio: 'inherit' }).status ?? 1);
}

function toRow({ name, unit, ours, against, theirs, atMost, atLeast }) {
  const figure = (value) => `${Number(value.toPrecision(3))} ${unit}`;
  const value = theirs === undefined ? ours : ours / theirs;
  const suffix = theirs === undefined ? ` ${unit}` : 'x';
  const target =
    atMost !== undefined ? `at most ${atMost}${suffix}` : atLeast !== undefined ? `at least ${atLeast}${suffix}` : '';
  const isMet = value <= (atMost ?? value) && value >= (atLeast ?? value);
  const comparison =
    theirs === undefined ? ['', ''] : [`${against}: ${figure(theirs)}`, `${Number(value.toPrecision(3))}x`];
  return [name, figure(ours), ...comparison, target, target && (isMet ? 'met' : 'MISSED')];
}

const all = readdirSync(folder).flatMap((file) => file.match(/^(.+)\.bench\.ts$/)?.[1] ?? []);
const names = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = names.find((name) => !all.includes(name));
if (unknown) throw new Error(`No benchmark ${unknown}. There are: ${all.join(', ')}.`);
if (!process.env.GEZEL_BENCH_ISOLATED) {
  installPeers();
  isolate();
}

console.log(
  `Node ${process.versions.node}, ${process.platform} ${process.arch}, ${cpus().length} cores of ${cpus()[0]?.model}`,
);
for (const name of names) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'gezel-bench-')));
  try {
    const measure = (await import(`./${name}.bench.js`)).default;
    console.log(`\n${name}\n${formatTable((await measure(scratch)).map(toRow))}`);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
