import { chmodSync, lstatSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../../sdk/errors.js';
import { lazy } from '../../servers/common/lazy.js';
import { isRunning } from '../../servers/common/processes.js';
import { log } from '../log.js';

const removal = { recursive: true, force: true, maxRetries: 3 };

/** A server that is told to stop does not wait for its scripts to wind down. */
const inUse = new Set<string>();

/** A process that is killed outright leaves its folders, so each bears its id and a later process removes them. */
const removeAbandoned = lazy(async () => {
  for (const name of await readdir(tmpdir())) {
    const owner = name.match(/^gezel-script-(\d+)-/)?.[1];
    if (owner === undefined || isRunning(Number(owner))) continue;
    const folder = join(tmpdir(), name);
    const stats = lstatSync(folder, { throwIfNoEntry: false });
    if (stats?.isDirectory() && stats.uid === (process.getuid?.() ?? stats.uid)) removeByForce(folder);
  }
});

export async function withScratchFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), `gezel-script-${process.pid}-`)));
  removeAbandoned().catch((error) => log(`Could not tidy ${tmpdir()}: ${messageOf(error)}`));
  inUse.add(folder);
  process.off('exit', removeAll).on('exit', removeAll);
  try {
    return await work(folder);
  } finally {
    await rm(folder, removal).catch(() => removeByForce(folder));
    inUse.delete(folder);
  }
}

function removeAll(): void {
  for (const folder of inUse) removeByForce(folder);
}

function removeByForce(folder: string): void {
  try {
    unlock(folder);
    rmSync(folder, removal);
  } catch (error) {
    log(`Could not remove ${folder}: ${messageOf(error)}`);
  }
}

/** An overlay leaves a folder without any permissions, and so may a script. */
function unlock(folder: string): void {
  chmodSync(folder, 0o700);
  for (const entry of readdirSync(folder, { withFileTypes: true }))
    if (entry.isDirectory()) unlock(join(folder, entry.name));
}
