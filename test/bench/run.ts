// npm run bench [NAME…] runs every NAME.bench.ts in this folder, or those named.
import { mkdtempSync, readdirSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { formatTable } from '../../orchestrator/cli/table.js';

const folder = fileURLToPath(new URL('.', import.meta.url));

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

console.log(
  `Node ${process.versions.node}, ${process.platform} ${process.arch}, ${cpus().length} cores of ${cpus()[0]?.model}`,
);
for (const name of names) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'gezel-bench-')));
  try {
    const measure = (await import(`./${name}.bench.js`)).default;
    console.log(`\n${name}\n${formatTable((await measure(scratch)).map(toRow))}`);
  } finally {
    // A failure here would hide the benchmark's own.
    await rm(scratch, { recursive: true, force: true, maxRetries: 5 }).catch((error) => console.error(error.message));
  }
}
