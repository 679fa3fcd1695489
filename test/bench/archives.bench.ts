import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { closeSync, mkdirSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { zipDirectory, zipRecords } from '../support/archives.js';
import { entry, residentMegabytes, scratchEnv, startServer, timed } from './harness.js';

const entries = 20_000;
const size = 110_000;

/** Stored entries of zeros, which the disk keeps as holes. A listing never reads them. */
function writeZip(path) {
  const descriptor = openSync(path, 'w');
  const stated = { method: 0, checksum: crc32(Buffer.alloc(size)), packed: size, size };
  const directory = [];
  let offset = 0;
  for (let index = 0; index < entries; index++) {
    const { local, central } = zipRecords({ name: `scans/${index % 100}/page-${index}.tif`, ...stated }, offset);
    writeSync(descriptor, local, 0, local.length, offset);
    directory.push(central);
    offset += local.length + size;
  }
  const end = zipDirectory(directory, offset);
  writeSync(descriptor, end, 0, end.length, offset);
  closeSync(descriptor);
}

/** Only Linux keeps the peak. */
function peakMegabytes(pid) {
  if (process.platform !== 'linux') return residentMegabytes(pid);
  return Number(readFileSync(`/proc/${pid}/status`, 'utf8').match(/VmHWM:\s*(\d+)/)[1]) / 1024;
}

export default async function measure(scratch) {
  const workspace = join(scratch, 'work');
  mkdirSync(workspace);
  writeZip(join(workspace, 'big.zip'));
  const gateway = await startServer([entry, 'serve'], { cwd: workspace, env: scratchEnv(scratch) });
  const time = await timed(async () =>
    assert.match(await gateway.call('list_archive', { path: 'big.zip' }), /20000 entries/),
  );
  assert.match(await gateway.call('list_archive', { path: 'big.zip', offset: entries - 1 }), /page-19999/);
  const children = execFileSync('pgrep', ['-P', String(gateway.pid)], { encoding: 'utf8' })
    .trim()
    .split('\n');
  const memory = [gateway.pid, ...children].reduce((total, pid) => total + peakMegabytes(pid), 0);
  await gateway.stop();
  return [
    { name: 'list a 2.2 GB zip: peak memory, gateway and worker', unit: 'MB', ours: memory, atMost: 150 },
    { name: 'list a 2.2 GB zip: first page, cold', unit: 'ms', ours: time },
  ];
}
