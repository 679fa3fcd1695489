import { spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { writeWithFolders } from './scratch.js';

/** A process that has ended but has not been reaped does not count. */
export function isAlive(pid) {
  const state = spawnSync('ps', ['-o', 'state=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim();
  return state !== '' && !state.startsWith('Z');
}

/** The ids that a command wrote to a workspace file, once there are as many as expected. */
export async function pidsIn(scratch, path, expected) {
  const read = () => (scratch.exists(path) ? (scratch.read(path).match(/\d+(?=\n)/g) ?? []) : []);
  await expect.poll(read, { timeout: 20_000 }).toHaveLength(expected);
  return read().map(Number);
}

export function allEnd(pids) {
  return expect.poll(() => pids.filter(isAlive), { timeout: 20_000 }).toEqual([]);
}

export function writeProgram(path, script, interpreter = '/bin/sh') {
  writeWithFolders(path, `#!${interpreter}\n${script}\n`);
  chmodSync(path, 0o755);
}

/** An environment in which there are no programs but stand-ins, given as shell scripts. */
export function onlyPrograms(scratch, standIns = {}) {
  const folder = join(scratch.root, 'programs');
  for (const [name, script] of Object.entries(standIns)) writeProgram(join(folder, name), script);
  return { PATH: folder, GEZEL_EXACT_PATH: '1' };
}
